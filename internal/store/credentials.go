package store

import (
	"database/sql"
	"time"
)

// Credential is a stored key, token, session, sign-in link or peer's secret.
type Credential struct {
	ID   string
	Kind string
	// Owner is a Principal's subject, or "" for an API key.
	Owner  string
	Name   string
	Secret string
	// Replaces is set until its first use ends its owner's older credentials.
	Replaces             bool
	CreatedAt, ExpiresAt time.Time
}

// CredentialSubject returns the log's name for a credential.
func CredentialSubject(id string) string { return "credential:" + id }

const credentialColumns = "id, kind, owner, name, secret, replaces, created_at, expires_at"

func scanCredential(rows *sql.Rows) (*Credential, error) {
	var c Credential
	var createdAt, expiresAt int64
	err := rows.Scan(&c.ID, &c.Kind, &c.Owner, &c.Name, &c.Secret, &c.Replaces, &createdAt, &expiresAt)
	c.CreatedAt, c.ExpiresAt = fromMicros(createdAt), fromMicros(expiresAt)
	return &c, err
}

// Credential returns one credential, or nil.
func (r Reader) Credential(id string) (*Credential, error) {
	return one(r, scanCredential, "SELECT "+credentialColumns+" FROM credentials WHERE id = ?", id)
}

// Credentials returns every credential, oldest first.
func (r Reader) Credentials() ([]*Credential, error) {
	return all(r, scanCredential, "SELECT "+credentialColumns+" FROM credentials ORDER BY created_at, id")
}

// CredentialsOf returns one principal's credentials, oldest first.
func (r Reader) CredentialsOf(owner string) ([]*Credential, error) {
	return all(r, scanCredential, "SELECT "+credentialColumns+" FROM credentials WHERE owner = ? ORDER BY created_at, id", owner)
}

// AddCredential stores a new credential, and drops those that have run out.
func (tx *Tx) AddCredential(c *Credential) error {
	if err := tx.do("DELETE FROM credentials WHERE expires_at BETWEEN 1 AND ?", micros(tx.now)); err != nil {
		return err
	}
	c.CreatedAt = tx.now
	return tx.do("INSERT INTO credentials ("+credentialColumns+") VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		c.ID, c.Kind, c.Owner, c.Name, c.Secret, flag(c.Replaces), micros(c.CreatedAt), micros(c.ExpiresAt))
}

// UpdateCredential stores a credential's Replaces and ExpiresAt, and logs it.
func (tx *Tx) UpdateCredential(c *Credential) error {
	if _, err := tx.Touch(CredentialSubject(c.ID)); err != nil {
		return err
	}
	return tx.do("UPDATE credentials SET replaces = ?, expires_at = ? WHERE id = ?", flag(c.Replaces), micros(c.ExpiresAt), c.ID)
}

// DeleteCredential removes a credential, and logs it.
func (tx *Tx) DeleteCredential(id string) error {
	if _, err := tx.Touch(CredentialSubject(id)); err != nil {
		return err
	}
	return tx.do("DELETE FROM credentials WHERE id = ?", id)
}
