package store

import (
	"database/sql"
	"encoding/json"
	"time"

	"github.com/notewire/notewire/acl"
)

// Principal is someone who has an access: a user, a peer or the public.
type Principal struct {
	// Subject is its key here and in the log.
	Subject string
	Kind    string
	Name    string
	Admin   bool
	Rules   acl.Rules
	// Created and Changed are log positions.
	Created, Changed int64
	LastSeenAt       time.Time
}

const principalColumns = "subject, kind, name, admin, rules, created, changed, last_seen_at"

func scanPrincipal(rows *sql.Rows) (*Principal, error) {
	var p Principal
	var rules []byte
	var lastSeenAt int64
	if err := rows.Scan(&p.Subject, &p.Kind, &p.Name, &p.Admin, &rules, &p.Created, &p.Changed, &lastSeenAt); err != nil {
		return nil, err
	}
	p.LastSeenAt = fromMicros(lastSeenAt)
	return &p, json.Unmarshal(rules, &p.Rules)
}

// Principal returns one principal, or nil.
func (r Reader) Principal(subject string) (*Principal, error) {
	return one(r, scanPrincipal, "SELECT "+principalColumns+" FROM principals WHERE subject = ?", subject)
}

// Principals returns all of one kind, by name.
func (r Reader) Principals(kind string) ([]*Principal, error) {
	return all(r, scanPrincipal, "SELECT "+principalColumns+" FROM principals WHERE kind = ? ORDER BY subject", kind)
}

// SavePrincipal stores a new or changed access, and logs it.
func (tx *Tx) SavePrincipal(p *Principal) error {
	rules, err := json.Marshal(p.Rules)
	if err != nil {
		return err
	}
	if p.Changed, err = tx.Touch(p.Subject); err != nil {
		return err
	}
	if p.Created == 0 {
		p.Created = p.Changed
	}
	return tx.do("INSERT INTO principals ("+principalColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, 0)
		ON CONFLICT (subject) DO UPDATE SET admin = excluded.admin, rules = excluded.rules, changed = excluded.changed`,
		p.Subject, p.Kind, p.Name, flag(p.Admin), string(rules), p.Created, p.Changed)
}

// DeletePrincipal removes a principal with its credentials, and logs it.
func (tx *Tx) DeletePrincipal(subject string) error {
	if err := tx.do("DELETE FROM principals WHERE subject = ?", subject); err != nil {
		return err
	}
	if _, err := tx.Touch(subject); err != nil {
		return err
	}
	// Each is logged too, so that none works for a later namesake.
	credentials, err := tx.CredentialsOf(subject)
	for i := 0; err == nil && i < len(credentials); i++ {
		err = tx.DeleteCredential(credentials[i].ID)
	}
	return err
}

// ForgetReader removes what was kept for a reader who is gone: its consumers, those
// of its scoped tokens, and its mutes.
func (tx *Tx) ForgetReader(reader string) error {
	first, last := scopesOf(reader)
	if err := tx.do("DELETE FROM consumers WHERE reader = ? OR reader BETWEEN ? AND ?", reader, first, last); err != nil {
		return err
	}
	return tx.do("DELETE FROM mutes WHERE recipient = ?", reader)
}

// MarkSeen records that a principal called just now.
func (tx *Tx) MarkSeen(subject string) error {
	return tx.do("UPDATE principals SET last_seen_at = ? WHERE subject = ?", micros(tx.now), subject)
}
