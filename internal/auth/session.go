package auth

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// keyReaderPrefix and its id make an API key's Reader.ID.
const keyReaderPrefix = "key:"

// Session is a caller. It stays valid for as long as its credential does.
type Session struct {
	records *records
	// credentialID is "" for an anonymous caller, and for one who is acted for.
	credentialID string
	// subject is the principal, or "" for an API key or an anonymous caller.
	subject string
	// created, unless 0, pins the principal against a later namesake.
	created int64
	token   *scopedToken

	current atomic.Pointer[standing]
}

// standing is a Reader with what it was derived from.
type standing struct {
	reader    acl.Reader
	sources   []*record
	expiresAt time.Time
}

func (st *standing) stale() bool {
	for _, source := range st.sources {
		if source.stale.Load() {
			return true
		}
	}
	return false
}

func refused(why string) error {
	return note.Errorf(note.Unauthenticated, "the credential %s; sign in again, or get a new one from an admin", why)
}

// Anonymous returns the session of a caller who presented nothing.
func (s *Service) Anonymous() *Session { return &Session{records: &s.records} }

// ActFor returns a session for the API key, user or peer with this Reader.ID,
// for work that outlives its request. It fails once that one is gone.
func (s *Service) ActFor(readerID string) *Session {
	if id, isKey := strings.CutPrefix(readerID, keyReaderPrefix); isKey {
		return &Session{records: &s.records, credentialID: id}
	}
	subject, created, _ := strings.Cut(readerID, "#")
	position, err := strconv.ParseInt(created, 10, 64)
	if err != nil {
		position = -1
	}
	return &Session{records: &s.records, subject: subject, created: position}
}

// Reader returns what the caller may do at this moment. It returns the same
// pointer until that may have changed.
func (s *Session) Reader(ctx context.Context) (*acl.Reader, error) {
	st := s.current.Load()
	for st == nil || st.stale() {
		var err error
		if st, err = s.derive(ctx); err != nil {
			return nil, err
		}
		s.current.Store(st)
	}
	if !st.expiresAt.IsZero() && !time.Now().Before(st.expiresAt) {
		return nil, refused("has expired")
	}
	return &st.reader, nil
}

func (s *Session) derive(ctx context.Context) (*standing, error) {
	st := &standing{reader: acl.Reader{Class: acl.Anonymous, ID: "anonymous", Own: acl.Nothing, Scope: acl.Everything, Public: acl.Nothing}}
	reader := &st.reader
	if s.credentialID != "" {
		r, err := s.records.credential(ctx, s.credentialID)
		if err != nil {
			return nil, err
		}
		if r.credential == nil {
			return nil, refused("was revoked")
		}
		st.sources, st.expiresAt = append(st.sources, r), r.credential.ExpiresAt
		if r.credential.Kind == KindAPIKey {
			reader.Class, reader.Name, reader.ID, reader.Own = acl.APIKey, r.credential.Name, keyReaderPrefix+s.credentialID, acl.Everything
		}
	}
	if s.subject != "" {
		if err := s.derivePrincipal(ctx, st); err != nil {
			return nil, err
		}
	}
	if s.token != nil {
		reader.Class, reader.Scope = acl.ScopedToken, s.token.scope
		reader.ID += "/" + s.token.scope.Digest()
		if st.expiresAt.IsZero() || s.token.expiresAt.Before(st.expiresAt) {
			st.expiresAt = s.token.expiresAt
		}
	}
	if reader.ReadsAll() {
		return st, nil
	}
	public, err := s.records.principal(ctx, publicSubject)
	if err != nil {
		return nil, err
	}
	st.sources = append(st.sources, public)
	reader.Public, reader.ChangedAt = public.access, max(reader.ChangedAt, public.principal.Changed)
	return st, nil
}

func (s *Session) derivePrincipal(ctx context.Context, st *standing) error {
	r, err := s.records.principal(ctx, s.subject)
	if err != nil {
		return err
	}
	p, reader := r.principal, &st.reader
	if p == nil || s.created != 0 && s.created != p.Created {
		return refused("was revoked")
	}
	st.sources = append(st.sources, r)
	reader.Class, reader.Own = acl.User, r.access
	reader.Name, reader.ID, reader.ChangedAt = p.Name, readerID(p), p.Changed
	if p.Kind == peerKind {
		reader.Class = acl.Peer
	} else if p.Admin {
		reader.Class, reader.Own = acl.Admin, acl.Everything
	}
	return nil
}

func readerID(p *store.Principal) string { return fmt.Sprintf("%s#%d", p.Subject, p.Created) }

// Manager is Reader for a caller who must be an API key or an admin.
func (s *Session) Manager(ctx context.Context) (*acl.Reader, error) {
	return s.require(ctx, (*acl.Reader).CanManage, "an admin or an API key")
}

// Member is Reader for a caller who must be a user or an API key.
func (s *Session) Member(ctx context.Context) (*acl.Reader, error) {
	return s.require(ctx, (*acl.Reader).CanMint, "a user or an API key")
}

func (s *Session) require(ctx context.Context, allowed func(*acl.Reader) bool, who string) (*acl.Reader, error) {
	reader, err := s.Reader(ctx)
	switch {
	case err != nil:
		return nil, err
	case reader.Class == acl.Anonymous:
		return nil, note.Errorf(note.Unauthenticated, "only %s may do this; sign in, or send a credential as Authorization: Bearer", who)
	case !allowed(reader):
		return nil, note.Errorf(note.Forbidden, "only %s may do this; ask an admin, or use another credential", who)
	}
	return reader, nil
}

// Reach returns the log subjects whose rows can change this session's Reader.
func (s *Session) Reach() note.Reach {
	reach := note.Reach{{Kind: note.SubjectKey, Name: publicSubject}}
	if s.credentialID != "" {
		reach = append(reach, note.Key{Kind: note.SubjectKey, Name: store.CredentialSubject(s.credentialID)})
	}
	if s.subject != "" {
		reach = append(reach, note.Key{Kind: note.SubjectKey, Name: s.subject})
	}
	return reach
}

// ExpiresAt returns when the last Reader ends by itself, or the zero time.
func (s *Session) ExpiresAt() time.Time {
	if st := s.current.Load(); st != nil {
		return st.expiresAt
	}
	return time.Time{}
}

// Credential names what was presented, for counting its open streams. All
// anonymous callers count as one.
func (s *Session) Credential() string {
	if s.token != nil {
		return s.token.id
	}
	return s.credentialID
}

type sessionKey struct{}

// NewContext returns a context that carries the caller.
func NewContext(ctx context.Context, session *Session) context.Context {
	return context.WithValue(ctx, sessionKey{}, session)
}

// FromContext returns the caller. It panics if there is none, since a handler
// that was mounted without authentication must not run.
func FromContext(ctx context.Context) *Session { return ctx.Value(sessionKey{}).(*Session) }
