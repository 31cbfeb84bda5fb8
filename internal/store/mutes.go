package store

// Mutes returns the senders whose fires a recipient does not want, by name.
func (r Reader) Mutes(recipient string) ([]string, error) {
	return all(r, scanValue[string], "SELECT sender FROM mutes WHERE recipient = ? ORDER BY sender", recipient)
}

// HasMuted reports whether a recipient does not want a sender's fires.
func (r Reader) HasMuted(recipient, sender string) (bool, error) {
	return one(r, scanValue[bool], "SELECT 1 FROM mutes WHERE recipient = ? AND sender = ?", recipient, sender)
}

// Senders returns the names of the others who have fires in a recipient's inbox.
func (r Reader) Senders(recipient string) ([]string, error) {
	return all(r, scanValue[string], `SELECT DISTINCT owner_name FROM watches
		WHERE id IN (SELECT watch_id FROM inbox WHERE recipient = ?) AND owner <> ? ORDER BY owner_name`, recipient, recipient)
}

// SetMuted mutes or unmutes a sender, and reports whether that changed anything.
func (tx *Tx) SetMuted(recipient, sender string, muted bool) (bool, error) {
	statement := "DELETE FROM mutes WHERE recipient = ? AND sender = ?"
	if muted {
		statement = "INSERT INTO mutes (recipient, sender) VALUES (?, ?) ON CONFLICT DO NOTHING"
	}
	changed, err := tx.exec(statement, recipient, sender)
	if err != nil || changed == 0 {
		return false, err
	}
	_, err = tx.Touch(InboxSubject(recipient))
	return true, err
}
