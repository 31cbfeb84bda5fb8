package auth

import (
	"context"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/store"
)

// Users lists every user.
func (s *Service) Users(ctx context.Context, by *Session) ([]*Principal, error) {
	return s.list(ctx, by, userKind)
}

// User finds a user by name. It checks no caller.
func (s *Service) User(ctx context.Context, name string) (*Principal, error) {
	return s.get(ctx, userKind, name)
}

// CreateUser adds a user.
func (s *Service) CreateUser(ctx context.Context, by *Session, name string, rules acl.Rules, admin bool) (user *Principal, err error) {
	err = s.Manage(ctx, by, func(tx *store.Tx) error {
		p, err := s.create(tx, userKind, name, rules, admin)
		if err == nil {
			user = describe(p)
		}
		return err
	})
	return user, err
}

// SetUserAccess replaces a user's access.
func (s *Service) SetUserAccess(ctx context.Context, by *Session, name string, rules acl.Rules) (*Principal, error) {
	return s.setRules(ctx, by, userKind, name, rules)
}

// SetUserAdmin makes a user an admin, or no longer one.
func (s *Service) SetUserAdmin(ctx context.Context, by *Session, name string, admin bool) (*Principal, error) {
	return s.change(ctx, by, userKind, name, func(p *store.Principal) error {
		p.Admin = admin
		return nil
	})
}

// RemoveUser removes a user with their credentials, and reports whether there was one.
func (s *Service) RemoveUser(ctx context.Context, by *Session, name string) (bool, error) {
	return s.remove(ctx, by, userKind, name)
}

// PublicAccess returns what everyone may read.
func (s *Service) PublicAccess(ctx context.Context, by *Session) (*acl.Access, error) {
	if _, err := by.Manager(ctx); err != nil {
		return nil, err
	}
	public, err := s.records.principal(ctx, publicSubject)
	return public.access, err
}

// SetPublicAccess replaces what everyone may read.
func (s *Service) SetPublicAccess(ctx context.Context, by *Session, rules acl.Rules) (*acl.Access, error) {
	return accessOf(s.setRules(ctx, by, publicSubject, "", rules))
}

func accessOf(p *Principal, err error) (*acl.Access, error) {
	if err != nil {
		return nil, err
	}
	return p.Access, nil
}
