// Package auth stores, issues, checks and revokes credentials.
//
// A Session is a checked credential. It is asked for its acl.Reader again at
// every use, which costs no SQL until a log row says that the answer changed.
package auth

import (
	"context"
	"crypto/rand"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

const (
	hubIDSetting      = "hub_id"
	signingKeySetting = "signing_key"
	firstAdmin        = "admin"
)

// Service is one hub's credentials.
type Service struct {
	store      *store.Store
	limits     note.Limits
	records    records
	hubID      string
	signingKey []byte
}

// Open loads the hub's identity. For a new hub it makes one, with the user
// admin and an API key. It gives that key to keep before it commits, so that no
// hub is left without a way in. anotherKey asks for a key on an old hub too.
func Open(ctx context.Context, db *store.Store, limits note.Limits, keep func(key string) error, anotherKey bool) (*Service, error) {
	s := &Service{store: db, limits: limits}
	s.records.store = db
	return s, db.Write(ctx, func(tx *store.Tx) (err error) {
		if s.hubID, err = tx.Setting(hubIDSetting); err != nil {
			return err
		}
		isNew := s.hubID == ""
		if isNew {
			if err := s.found(tx); err != nil {
				return err
			}
		}
		signingKey, err := tx.Setting(signingKeySetting)
		s.signingKey = []byte(signingKey)
		if err != nil || !isNew && !anotherKey {
			return err
		}
		key, err := issue(tx, &store.Credential{Kind: KindAPIKey, Name: "admin.key"})
		if err != nil {
			return err
		}
		return keep(key.Secret)
	})
}

func (s *Service) found(tx *store.Tx) error {
	s.hubID = "hub-" + newID()
	if err := tx.SetSetting(hubIDSetting, s.hubID); err != nil {
		return err
	}
	if err := tx.SetSetting(signingKeySetting, rand.Text()+rand.Text()); err != nil {
		return err
	}
	if err := tx.SavePrincipal(&store.Principal{Subject: publicSubject, Kind: publicSubject}); err != nil {
		return err
	}
	return tx.SavePrincipal(&store.Principal{Subject: subjectOf(userKind, firstAdmin), Kind: userKind, Name: firstAdmin, Admin: true})
}

// HubID returns the hub's stable id.
func (s *Service) HubID() string { return s.hubID }

// Forget drops what is cached about a log row's subject. It must be called
// before anyone can read past that row.
func (s *Service) Forget(subject string) { s.records.forget(subject) }

// Manage runs a write for a caller who may manage the hub.
func (s *Service) Manage(ctx context.Context, by *Session, work func(*store.Tx) error) error {
	return s.writeIf(ctx, by.Manager, func(tx *store.Tx, _ *acl.Reader) error { return work(tx) })
}

// WriteAsMember runs a write for a caller who is a user or an API key.
func (s *Service) WriteAsMember(ctx context.Context, by *Session, work func(tx *store.Tx, caller *acl.Reader) error) error {
	return s.writeIf(ctx, by.Member, work)
}

func (s *Service) writeIf(ctx context.Context, admit func(context.Context) (*acl.Reader, error), work func(*store.Tx, *acl.Reader) error) error {
	if _, err := admit(ctx); err != nil {
		return err
	}
	return s.store.Write(ctx, func(tx *store.Tx) error {
		// Again, since the caller may have lost its rights while this write waited its turn.
		caller, err := admit(ctx)
		if err != nil {
			return err
		}
		return work(tx, caller)
	})
}
