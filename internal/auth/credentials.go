package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// The kinds of stored credential. The exported ones are presented as they are,
// and show in lists.
const (
	KindAPIKey        = "API_KEY"
	KindPersonalToken = "PERSONAL_TOKEN"
	KindSession       = "SESSION"
	kindSignInLink    = "SIGN_IN_LINK"
	kindPeerSecret    = "PEER_SECRET"
)

const secretPrefix = "nw_"

var idPattern = regexp.MustCompile(`^[a-z2-7]{16}$`)

func newID() string { return strings.ToLower(rand.Text()[:16]) }

// Issued is a new credential, with the secret that is shown this once.
type Issued struct {
	ID, Secret string
}

// issue stores a credential under a new id and the hash of a new secret. The
// secret is random, so a fast hash is enough.
func issue(tx *store.Tx, c *store.Credential) (*Issued, error) {
	c.ID = newID()
	secret := secretPrefix + c.ID + "_" + rand.Text()
	c.Secret = note.Hash(secret)
	return &Issued{ID: c.ID, Secret: secret}, tx.AddCredential(c)
}

// lookUp returns the credential with this id if it is of one of the kinds.
func (s *Service) lookUp(ctx context.Context, id string, kinds ...string) (*store.Credential, error) {
	if !idPattern.MatchString(id) {
		return nil, refused("is not one of this hub's")
	}
	r, err := s.records.credential(ctx, id)
	if err != nil {
		return nil, err
	}
	if r.credential == nil || !slices.Contains(kinds, r.credential.Kind) {
		return nil, refused("is unknown here, or was revoked")
	}
	return r.credential, nil
}

// check returns the credential that a secret belongs to.
func (s *Service) check(ctx context.Context, secret string, kinds ...string) (*store.Credential, error) {
	id, _, _ := strings.Cut(strings.TrimPrefix(secret, secretPrefix), "_")
	c, err := s.lookUp(ctx, id, kinds...)
	if err == nil && subtle.ConstantTimeCompare([]byte(c.Secret), []byte(note.Hash(secret))) != 1 {
		return nil, refused("is unknown here, or was revoked")
	}
	return c, err
}

// start returns a session that is valid now.
func (s *Service) start(ctx context.Context, c *store.Credential, token *scopedToken) (*Session, error) {
	session := &Session{records: &s.records, credentialID: c.ID, subject: c.Owner, token: token}
	if _, err := session.Reader(ctx); err != nil {
		return nil, err
	}
	return session, nil
}

func (s *Service) present(ctx context.Context, secret string, kinds ...string) (*Session, error) {
	c, err := s.check(ctx, secret, kinds...)
	if err != nil {
		return nil, err
	}
	return s.start(ctx, c, nil)
}

// Bearer checks an API key, a personal token or a scoped token.
func (s *Service) Bearer(ctx context.Context, secret string) (*Session, error) {
	if !strings.HasPrefix(secret, secretPrefix) {
		return s.ScopedToken(ctx, secret)
	}
	return s.present(ctx, secret, KindAPIKey, KindPersonalToken)
}

// APIKey checks an API key.
func (s *Service) APIKey(ctx context.Context, secret string) (*Session, error) {
	return s.present(ctx, secret, KindAPIKey)
}

// CreateAPIKey makes a key that may do everything.
func (s *Service) CreateAPIKey(ctx context.Context, by *Session, name string) (issued *Issued, err error) {
	err = s.Manage(ctx, by, func(tx *store.Tx) (err error) {
		if strings.TrimSpace(name) == "" || len(name) > 200 || strings.ContainsFunc(name, unicode.IsControl) {
			return note.Errorf(note.BadInput, "%.80q cannot name a key; use one line of at most 200 bytes", name)
		}
		issued, err = issue(tx, &store.Credential{Kind: KindAPIKey, Name: name})
		return err
	})
	return issued, err
}

// CreatePersonalToken makes a token that acts as a user.
func (s *Service) CreatePersonalToken(ctx context.Context, by *Session, user string) (issued *Issued, err error) {
	err = s.Manage(ctx, by, func(tx *store.Tx) (err error) {
		issued, err = issueFor(tx, user, KindPersonalToken, time.Time{})
		return err
	})
	return issued, err
}

func issueFor(tx *store.Tx, user, kind string, expiresAt time.Time) (*Issued, error) {
	p, err := find(tx.Reader, userKind, user)
	if err != nil {
		return nil, err
	}
	return issue(tx, &store.Credential{Kind: kind, Owner: p.Subject, Name: p.Name, ExpiresAt: expiresAt})
}

func listed(c *store.Credential) bool {
	return c.Kind == KindAPIKey || c.Kind == KindPersonalToken || c.Kind == KindSession
}

func expired(c *store.Credential) bool {
	return !c.ExpiresAt.IsZero() && !time.Now().Before(c.ExpiresAt)
}

// Credentials lists the keys, tokens and sessions that the caller may revoke.
func (s *Service) Credentials(ctx context.Context, by *Session) ([]*store.Credential, error) {
	reader, err := by.Member(ctx)
	if err != nil {
		return nil, err
	}
	var credentials []*store.Credential
	if reader.CanManage() {
		credentials, err = s.store.Reader(ctx).Credentials()
	} else {
		credentials, err = s.store.Reader(ctx).CredentialsOf(by.subject)
	}
	return slices.DeleteFunc(credentials, func(c *store.Credential) bool { return !listed(c) || expired(c) }), err
}

// Revoke ends a credential at once, and reports whether the caller had one to end.
func (s *Service) Revoke(ctx context.Context, by *Session, id string) (revoked bool, err error) {
	err = s.WriteAsMember(ctx, by, func(tx *store.Tx, reader *acl.Reader) error {
		if !idPattern.MatchString(id) {
			return nil
		}
		c, err := tx.Credential(id)
		if err != nil {
			return err
		}
		if !reader.CanManage() && (c == nil || c.Owner != by.subject) {
			return note.Errorf(note.Forbidden, "only an admin or an API key may revoke a credential that is not yours; ask an admin")
		}
		if revoked = c != nil; !revoked {
			return nil
		}
		// A user's consumers outlive their tokens, but a key is a reader of its own.
		if err := tx.ForgetReader(keyReaderPrefix + id); err != nil {
			return err
		}
		return tx.DeleteCredential(id)
	})
	return revoked, err
}
