package watch

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

func newID(prefix string) string { return prefix + strings.ToLower(rand.Text()[:16]) }

// Create stores a watch that the caller owns, and that starts at this moment.
func (s *Service) Create(ctx context.Context, session *auth.Session, in Input) (*store.Watch, error) {
	owner, err := session.Member(ctx)
	if err != nil {
		return nil, err
	}
	w, err := s.check(ctx, store.Recipient{ID: owner.ID, Name: owner.Name}, in)
	if err != nil {
		return nil, err
	}
	head, err := s.page(ctx, session, w, "")
	if err != nil && w.Kb != "" {
		return nil, inField("kb", err)
	}
	if err != nil {
		return nil, err
	}
	w.Checkpoint = head.NextCursor
	if err := checkReader(ctx, session, w); err != nil {
		return nil, err
	}
	return w, s.auth.WriteAsMember(ctx, session, func(tx *store.Tx, _ *acl.Reader) error {
		if err := s.checkRoom(tx.Reader, w); err != nil {
			return err
		}
		if err := checkWebhook(tx.Reader, w); err != nil {
			return inField("webhook", err)
		}
		if err := tx.AddWatch(w); err != nil {
			return err
		}
		return tx.LogWatch(w.ID, note.ActionCreated, owner.Name, "")
	})
}

func (s *Service) checkRoom(r store.Reader, w *store.Watch) error {
	namesake, err := r.WatchNamed(w.Owner.ID, w.Name)
	if err != nil {
		return err
	}
	if namesake != nil {
		return inField("name", note.Errorf(note.AlreadyExists, "you have a watch %q already; choose another name, or remove that one", namesake.Name))
	}
	count, err := r.CountWatches(w.Owner.ID)
	if err != nil {
		return err
	}
	return note.CheckLimit("the number of your watches", count+1, s.hub.Limits().MaxWatches, "max-watches")
}

func checkWebhook(r store.Reader, w *store.Watch) (err error) {
	if w.Webhook != "" {
		_, err = findWebhook(r, w.Webhook)
	}
	return err
}

// List returns the caller's watches or, for one who manages the hub, all.
func (s *Service) List(ctx context.Context, session *auth.Session, all bool) ([]*store.Watch, error) {
	if all {
		if _, err := session.Manager(ctx); err != nil {
			return nil, err
		}
		return s.store.Reader(ctx).Watches()
	}
	caller, err := session.Member(ctx)
	if err != nil {
		return nil, err
	}
	return s.store.Reader(ctx).WatchesOf(caller.ID)
}

// Get finds a watch by its id, or one of the caller's own by its name. It returns
// nil if there is none that the caller owns or manages.
func (s *Service) Get(ctx context.Context, session *auth.Session, idOrName string) (*store.Watch, error) {
	caller, err := session.Member(ctx)
	if err != nil {
		return nil, err
	}
	return find(s.store.Reader(ctx), caller, idOrName)
}

func find(r store.Reader, caller *acl.Reader, idOrName string) (*store.Watch, error) {
	idOrName, err := cleanLine("id", idOrName, maxNameLength)
	if err != nil {
		return nil, err
	}
	w, err := r.Watch(idOrName)
	if err != nil || w != nil && (w.Owner.ID == caller.ID || caller.CanManage()) {
		return w, err
	}
	return r.WatchNamed(caller.ID, idOrName)
}

// Enable makes a watch go on from its checkpoint, and tries a failed fire again.
func (s *Service) Enable(ctx context.Context, session *auth.Session, idOrName, reason string) (*store.Watch, error) {
	return s.switchTo(ctx, session, idOrName, note.WatchActive, reason)
}

// Disable pauses a watch and its deliveries.
func (s *Service) Disable(ctx context.Context, session *auth.Session, idOrName, reason string) (*store.Watch, error) {
	return s.switchTo(ctx, session, idOrName, note.WatchPaused, reason)
}

func (s *Service) switchTo(ctx context.Context, session *auth.Session, idOrName string, status note.WatchStatus, reason string) (w *store.Watch, err error) {
	err = s.auth.WriteAsMember(ctx, session, func(tx *store.Tx, caller *acl.Reader) (err error) {
		if reason, err = cleanLine("reason", reason, maxReasonLength); err != nil {
			return err
		}
		switch w, err = find(tx.Reader, caller, idOrName); {
		case err != nil:
			return err
		case w == nil:
			return note.Errorf(note.NotFound, "there is no watch %q; `notewire watch ls` lists them", idOrName)
		case w.Status == status:
			return nil
		case status == note.WatchActive:
			return enable(tx, w, caller.Name, reason)
		}
		return halt(tx, w, note.WatchPaused, caller.Name, reason)
	})
	return w, err
}

func enable(tx *store.Tx, w *store.Watch, actor, reason string) error {
	if err := checkWebhook(tx.Reader, w); err != nil {
		return err
	}
	w.Status, w.Reason, w.Skipped = note.WatchActive, "", 0
	if _, err := tx.AdvanceWatch(w); err != nil {
		return err
	}
	if err := tx.SetSkipped(w.ID, 0); err != nil {
		return err
	}
	if err := tx.RetryFires(w.ID); err != nil {
		return err
	}
	return tx.LogWatch(w.ID, note.ActionEnabled, actor, reason)
}

// halt pauses or suspends a watch, unless it has changed since it was read.
func halt(tx *store.Tx, w *store.Watch, status note.WatchStatus, actor, reason string) error {
	w.Status, w.Reason = status, reason
	if current, err := tx.AdvanceWatch(w); err != nil || !current {
		return err
	}
	if status == note.WatchPaused {
		return tx.LogWatch(w.ID, note.ActionPaused, actor, reason)
	}
	return tx.LogWatch(w.ID, note.ActionSuspended, actor, reason)
}

// suspend stops a watch in the hub's own name, if it is active.
func suspend(tx *store.Tx, id, reason string) error {
	w, err := tx.Watch(id)
	if err != nil || w == nil || w.Status != note.WatchActive {
		return err
	}
	return halt(tx, w, note.WatchSuspended, "", reason)
}

// Delete removes a watch with its fires, and reports whether there was one.
func (s *Service) Delete(ctx context.Context, session *auth.Session, idOrName string) (deleted bool, err error) {
	err = s.auth.WriteAsMember(ctx, session, func(tx *store.Tx, caller *acl.Reader) error {
		w, err := find(tx.Reader, caller, idOrName)
		if err != nil || w == nil {
			return err
		}
		if err := tx.DeleteWatch(w.ID); err != nil {
			return err
		}
		for _, recipient := range recipients(w) {
			if _, err := tx.Touch(store.InboxSubject(recipient.ID)); err != nil {
				return err
			}
		}
		deleted = true
		return tx.LogWatch(w.ID, note.ActionDeleted, caller.Name, "")
	})
	return deleted, err
}
