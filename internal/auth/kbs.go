package auth

import (
	"context"
	"slices"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// Kb returns a kb that the caller may read from at this moment. It returns the
// same pointer until the kb changes.
func (s *Service) Kb(ctx context.Context, by *Session, name string) (*store.Kb, error) {
	reader, err := by.Reader(ctx)
	if err != nil {
		return nil, err
	}
	if reader.Class == acl.Anonymous {
		return nil, note.Errorf(note.Unauthenticated, "an anonymous caller cannot read from a kb; sign in, or send a credential as Authorization: Bearer")
	}
	if !reader.CanUse(name) {
		return nil, note.Errorf(note.Forbidden, "your access does not list the kb %q; ask an admin to grant it", name)
	}
	r, err := s.records.get(store.KbSubject(name), func(r *record) (err error) {
		r.kb, err = s.store.Reader(context.WithoutCancel(ctx)).Kb(name)
		return err
	})
	if err == nil && r.kb == nil {
		return nil, note.Errorf(note.NotFound, "there is no kb %q; `notewire kb ls` lists them", name)
	}
	return r.kb, err
}

// Kbs lists the kbs that the caller may read from.
func (s *Service) Kbs(ctx context.Context, by *Session) ([]*store.Kb, error) {
	reader, err := by.Reader(ctx)
	if err != nil {
		return nil, err
	}
	kbs, err := s.store.Reader(ctx).Kbs()
	return slices.DeleteFunc(kbs, func(kb *store.Kb) bool { return !reader.CanUse(kb.Name) }), err
}

// SaveKb stores a kb. Only an invite from the same hub may replace another,
// since readers' cursors and grants are for that hub.
func (s *Service) SaveKb(ctx context.Context, by *Session, kb *store.Kb) error {
	return s.Manage(ctx, by, func(tx *store.Tx) error {
		old, err := tx.Kb(kb.Name)
		if err != nil {
			return err
		}
		if old != nil && old.Audience != kb.Audience {
			return note.Errorf(note.AlreadyExists, "the kb %q is another hub; choose another name, or remove that kb first", kb.Name)
		}
		return tx.SaveKb(kb)
	})
}

// RemoveKb removes a kb, and reports whether there was one.
func (s *Service) RemoveKb(ctx context.Context, by *Session, name string) (removed bool, err error) {
	err = s.Manage(ctx, by, func(tx *store.Tx) (err error) {
		removed, err = tx.DeleteKb(name)
		return err
	})
	return removed, err
}
