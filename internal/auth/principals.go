package auth

import (
	"context"
	"time"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

const (
	userKind      = "user"
	peerKind      = "peer"
	publicSubject = "public"
)

// Principal is a user or a peer.
type Principal struct {
	// ID is the ID of its acl.Reader.
	ID         string
	Name       string
	Admin      bool
	Access     *acl.Access
	LastSeenAt *time.Time
}

func describe(p *store.Principal) *Principal {
	described := &Principal{ID: readerID(p), Name: p.Name, Admin: p.Admin, Access: acl.Compile(p.Rules)}
	if !p.LastSeenAt.IsZero() {
		described.LastSeenAt = &p.LastSeenAt
	}
	return described
}

func subjectOf(kind, name string) string {
	if kind == publicSubject {
		return publicSubject
	}
	return kind + ":" + note.Fold(name)
}

func find(r store.Reader, kind, name string) (*store.Principal, error) {
	if kind != publicSubject {
		if _, err := note.CleanName(kind, name); err != nil {
			return nil, err
		}
	}
	p, err := r.Principal(subjectOf(kind, name))
	if err == nil && p == nil {
		return nil, note.Errorf(note.NotFound, "there is no %s %q; `notewire %[1]s ls` lists them", kind, name)
	}
	return p, err
}

// cleanRules also holds peers and the public to reading this hub's own notes.
func (s *Service) cleanRules(kind string, rules acl.Rules) (acl.Rules, error) {
	if kind != userKind && len(rules.Write)+len(rules.Kbs) > 0 {
		return rules, note.Errorf(note.BadInput, "%s access can never write or use a kb; give only subgraphs and read globs", kind)
	}
	return rules.Clean(s.limits)
}

func (s *Service) create(tx *store.Tx, kind, name string, rules acl.Rules, admin bool) (*store.Principal, error) {
	name, err := note.CleanName(kind, name)
	if err != nil {
		return nil, err
	}
	if rules, err = s.cleanRules(kind, rules); err != nil {
		return nil, err
	}
	namesake, err := tx.Principal(subjectOf(kind, name))
	if err != nil {
		return nil, err
	}
	if namesake != nil {
		return nil, note.Errorf(note.AlreadyExists, "there is a %s %q already; choose another name, or change its access", kind, namesake.Name)
	}
	p := &store.Principal{Subject: subjectOf(kind, name), Kind: kind, Name: name, Rules: rules, Admin: admin}
	return p, tx.SavePrincipal(p)
}

// change edits a principal. An edit that changes nothing writes no log row, and
// so resets no reader.
func (s *Service) change(ctx context.Context, by *Session, kind, name string, edit func(*store.Principal) error) (*Principal, error) {
	var changed *Principal
	err := s.Manage(ctx, by, func(tx *store.Tx) error {
		p, err := find(tx.Reader, kind, name)
		if err != nil {
			return err
		}
		before := describe(p)
		if err := edit(p); err != nil {
			return err
		}
		changed = describe(p)
		if changed.Admin == before.Admin && changed.Access.Digest() == before.Access.Digest() {
			return nil
		}
		return tx.SavePrincipal(p)
	})
	return changed, err
}

func (s *Service) setRules(ctx context.Context, by *Session, kind, name string, rules acl.Rules) (*Principal, error) {
	return s.change(ctx, by, kind, name, func(p *store.Principal) (err error) {
		p.Rules, err = s.cleanRules(kind, rules)
		return err
	})
}

func (s *Service) remove(ctx context.Context, by *Session, kind, name string) (removed bool, err error) {
	err = s.Manage(ctx, by, func(tx *store.Tx) error {
		if _, err := note.CleanName(kind, name); err != nil {
			return err
		}
		p, err := tx.Principal(subjectOf(kind, name))
		if removed = p != nil; err != nil || !removed {
			return err
		}
		if err := tx.ForgetReader(readerID(p)); err != nil {
			return err
		}
		return tx.DeletePrincipal(p.Subject)
	})
	return removed, err
}

func (s *Service) list(ctx context.Context, by *Session, kind string) ([]*Principal, error) {
	if _, err := by.Manager(ctx); err != nil {
		return nil, err
	}
	stored, err := s.store.Reader(ctx).Principals(kind)
	principals := make([]*Principal, len(stored))
	for i, p := range stored {
		principals[i] = describe(p)
	}
	return principals, err
}

func (s *Service) get(ctx context.Context, kind, name string) (*Principal, error) {
	p, err := find(s.store.Reader(ctx), kind, name)
	if err != nil {
		return nil, err
	}
	return describe(p), nil
}
