package store

// Setting returns a hub-wide value, or "" if it is not set.
func (r Reader) Setting(name string) (string, error) {
	return one(r, scanValue[string], "SELECT value FROM settings WHERE name = ?", name)
}

// SetSetting stores a hub-wide value.
func (tx *Tx) SetSetting(name, value string) error {
	return tx.do("INSERT INTO settings (name, value) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value", name, value)
}
