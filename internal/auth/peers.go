package auth

import (
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/store"
)

const (
	rotationGrace    = 24 * time.Hour
	seenEverySeconds = 60
)

// Peers lists every peer.
func (s *Service) Peers(ctx context.Context, by *Session) ([]*Principal, error) {
	return s.list(ctx, by, peerKind)
}

// AsPeer returns a session that reads what the peer reads, for a preview.
func (s *Service) AsPeer(ctx context.Context, by *Session, name string) (*Session, error) {
	if _, err := by.Manager(ctx); err != nil {
		return nil, err
	}
	peer, err := s.get(ctx, peerKind, name)
	if err != nil {
		return nil, err
	}
	return s.ActFor(peer.ID), nil
}

// InvitePeer adds a peer, and returns its key id and secret.
func (s *Service) InvitePeer(ctx context.Context, by *Session, name string, rules acl.Rules) (issued *Issued, err error) {
	err = s.Manage(ctx, by, func(tx *store.Tx) error {
		p, err := s.create(tx, peerKind, name, rules, false)
		if err == nil {
			issued, err = issuePeerSecret(tx, p, false)
		}
		return err
	})
	return issued, err
}

func issuePeerSecret(tx *store.Tx, p *store.Principal, replaces bool) (*Issued, error) {
	c := &store.Credential{ID: newID(), Kind: kindPeerSecret, Owner: p.Subject, Name: p.Name, Secret: rand.Text() + rand.Text(), Replaces: replaces}
	return &Issued{ID: c.ID, Secret: c.Secret}, tx.AddCredential(c)
}

// RotatePeer gives a peer a new secret. The older ones work until it is first
// used, for a day at most.
func (s *Service) RotatePeer(ctx context.Context, by *Session, name string) (issued *Issued, err error) {
	err = s.Manage(ctx, by, func(tx *store.Tx) error {
		p, err := find(tx.Reader, peerKind, name)
		if err != nil {
			return err
		}
		older, err := tx.CredentialsOf(p.Subject)
		for i := 0; err == nil && i < len(older); i++ {
			if older[i].ExpiresAt.IsZero() {
				older[i].ExpiresAt = tx.Now().Add(rotationGrace)
				err = tx.UpdateCredential(older[i])
			}
		}
		if err == nil {
			issued, err = issuePeerSecret(tx, p, true)
		}
		return err
	})
	return issued, err
}

// SetPeerAccess replaces a peer's grant.
func (s *Service) SetPeerAccess(ctx context.Context, by *Session, name string, rules acl.Rules) (*acl.Access, error) {
	return accessOf(s.setRules(ctx, by, peerKind, name, rules))
}

// RevokePeer removes a peer, and reports whether there was one.
func (s *Service) RevokePeer(ctx context.Context, by *Session, name string) (bool, error) {
	return s.remove(ctx, by, peerKind, name)
}

// PeerSecret returns the key that tokens with this key id are signed with.
func (s *Service) PeerSecret(ctx context.Context, kid string) ([]byte, error) {
	c, err := s.lookUp(ctx, kid, kindPeerSecret)
	if err != nil {
		return nil, err
	}
	return []byte(c.Secret), nil
}

// AdmitPeer returns the session of a peer whose token has been verified.
func (s *Service) AdmitPeer(ctx context.Context, kid string) (*Session, error) {
	c, err := s.lookUp(ctx, kid, kindPeerSecret)
	if err != nil {
		return nil, err
	}
	session, err := s.start(ctx, c, nil)
	if err != nil {
		return nil, err
	}
	if c.Replaces {
		if err := s.store.Write(ctx, func(tx *store.Tx) error { return retireOlder(tx, c) }); err != nil {
			return nil, err
		}
	}
	s.markSeen(ctx, c.Owner)
	return session, nil
}

func retireOlder(tx *store.Tx, used *store.Credential) error {
	secrets, err := tx.CredentialsOf(used.Owner)
	for i := 0; err == nil && i < len(secrets); i++ {
		switch c := secrets[i]; {
		case c.CreatedAt.Before(used.CreatedAt):
			err = tx.DeleteCredential(c.ID)
		case c.ID == used.ID && c.Replaces:
			c.Replaces = false
			err = tx.UpdateCredential(c)
		}
	}
	return err
}

// markSeen never fails the call: a full disk must not stop reads.
func (s *Service) markSeen(ctx context.Context, subject string) {
	r, err := s.records.principal(ctx, subject)
	now, last := time.Now().Unix(), r.seenAt.Load()
	if err != nil || now-last < seenEverySeconds || !r.seenAt.CompareAndSwap(last, now) {
		return
	}
	if err := s.store.Write(ctx, func(tx *store.Tx) error { return tx.MarkSeen(subject) }); err != nil {
		slog.Warn("could not record a peer's call", "peer", subject, "error", err)
	}
}
