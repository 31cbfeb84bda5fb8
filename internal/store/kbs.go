package store

import "database/sql"

// Kb is another hub that this one reads from, with its invite.
type Kb struct {
	Name, URL, Audience, Kid, Secret string
}

// KbSubject returns the log's name for a kb.
func KbSubject(name string) string { return "kb:" + name }

const selectKbs = "SELECT name, url, audience, kid, secret FROM kbs"

func scanKb(rows *sql.Rows) (*Kb, error) {
	var kb Kb
	return &kb, rows.Scan(&kb.Name, &kb.URL, &kb.Audience, &kb.Kid, &kb.Secret)
}

// Kb returns one kb, or nil.
func (r Reader) Kb(name string) (*Kb, error) {
	return one(r, scanKb, selectKbs+" WHERE name = ?", name)
}

// Kbs returns every kb, by name.
func (r Reader) Kbs() ([]*Kb, error) { return all(r, scanKb, selectKbs+" ORDER BY name") }

// SaveKb stores a kb or its new invite, and logs it.
func (tx *Tx) SaveKb(kb *Kb) error {
	if _, err := tx.Touch(KbSubject(kb.Name)); err != nil {
		return err
	}
	return tx.do(`INSERT INTO kbs (name, url, audience, kid, secret) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (name) DO UPDATE SET url = excluded.url, kid = excluded.kid, secret = excluded.secret`,
		kb.Name, kb.URL, kb.Audience, kb.Kid, kb.Secret)
}

// DeleteKb removes a kb, and logs it. It reports whether there was one.
func (tx *Tx) DeleteKb(name string) (bool, error) {
	deleted, err := tx.exec("DELETE FROM kbs WHERE name = ?", name)
	if err == nil && deleted > 0 {
		_, err = tx.Touch(KbSubject(name))
	}
	return deleted > 0, err
}
