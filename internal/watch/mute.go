package watch

import (
	"context"
	"slices"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// Muted returns the senders whom the caller has muted.
func (s *Service) Muted(ctx context.Context, session *auth.Session) ([]string, error) {
	caller, err := session.Member(ctx)
	if err != nil {
		return nil, err
	}
	return s.store.Reader(ctx).Mutes(caller.ID)
}

// Mute keeps all fires of another's watches, past and future, out of the caller's
// inbox. It reports false if they were muted already.
func (s *Service) Mute(ctx context.Context, session *auth.Session, name string) (bool, error) {
	caller, err := session.Member(ctx)
	if err != nil {
		return false, err
	}
	senders, err := s.store.Reader(ctx).Senders(caller.ID)
	if err != nil {
		return false, err
	}
	// An API key is known here only by its fires. A user can be muted before any.
	sender, known := named(senders, name)
	if !known {
		user, err := s.auth.User(ctx, name)
		if err != nil {
			return false, err
		}
		if user.ID == caller.ID {
			return false, note.Errorf(note.BadInput, "you cannot mute yourself; stop a watch of your own with `notewire watch disable`")
		}
		sender = user.Name
	}
	return s.setMuted(ctx, session, sender, true)
}

// Unmute undoes Mute, and reports whether the sender was muted.
func (s *Service) Unmute(ctx context.Context, session *auth.Session, name string) (bool, error) {
	caller, err := session.Member(ctx)
	if err != nil {
		return false, err
	}
	muted, err := s.store.Reader(ctx).Mutes(caller.ID)
	sender, known := named(muted, name)
	if err != nil || !known {
		return false, err
	}
	return s.setMuted(ctx, session, sender, false)
}

func (s *Service) setMuted(ctx context.Context, session *auth.Session, sender string, muted bool) (changed bool, err error) {
	err = s.auth.WriteAsMember(ctx, session, func(tx *store.Tx, caller *acl.Reader) (err error) {
		changed, err = tx.SetMuted(caller.ID, sender, muted)
		return err
	})
	return changed, err
}

// named finds a name as it is written or, failing that, in any letter case.
func named(names []string, name string) (_ string, found bool) {
	if slices.Contains(names, name) {
		return name, true
	}
	for _, candidate := range names {
		if note.Label(candidate) == note.Label(name) {
			return candidate, true
		}
	}
	return "", false
}

// hasMuted reports whether a recipient does not want a watch's fires.
func (s *Service) hasMuted(ctx context.Context, recipientID string, w *store.Watch) (bool, error) {
	if recipientID == w.Owner.ID {
		return false, nil
	}
	return s.store.Reader(ctx).HasMuted(recipientID, w.Owner.Name)
}
