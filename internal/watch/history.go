package watch

import (
	"context"
	"errors"
	"slices"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// Fire is a fire as one reader sees it.
type Fire struct {
	*store.Fire
	Watch     *store.Watch
	Truncated bool
}

// show cuts a stored report down to what the caller may see. What it was told
// once stays, unless its access has changed since.
func (s *Service) show(ctx context.Context, session *auth.Session, w *store.Watch, f *store.Fire, readerID string) (Fire, error) {
	reader, err := session.Reader(ctx)
	if err != nil {
		return Fire{}, err
	}
	if reader.ChangedAt > f.JudgedAt {
		if f.Changes, err = s.stillVisible(ctx, session, w, f.Changes); err != nil {
			return Fire{}, err
		}
	}
	truncated := len(f.Changes) > maxChanges || slices.Contains(f.TruncatedFor, readerID)
	f.Changes = f.Changes[:min(len(f.Changes), maxChanges)]
	return Fire{Fire: f, Watch: w, Truncated: truncated}, nil
}

// Fires returns the latest fires of a watch that Create, List or Get gave the
// caller, newest first.
func (s *Service) Fires(ctx context.Context, session *auth.Session, w *store.Watch, first int) ([]Fire, error) {
	if err := s.hub.Limits().CheckRows("first", first); err != nil {
		return nil, err
	}
	stored, err := s.store.Reader(ctx).Fires(w.ID, first)
	if err != nil {
		return nil, err
	}
	fires := make([]Fire, len(stored))
	for i, f := range stored {
		if fires[i], err = s.show(ctx, session, w, f, w.Owner.ID); err != nil {
			return nil, err
		}
	}
	return fires, nil
}

// PendingFires counts a watch's fires that wait for delivery.
func (s *Service) PendingFires(ctx context.Context, w *store.Watch) (int, error) {
	return s.store.Reader(ctx).PendingFires(w.ID)
}

// Log returns what was done to a watch, newest first.
func (s *Service) Log(ctx context.Context, w *store.Watch) ([]store.WatchLogEntry, error) {
	return s.store.Reader(ctx).WatchLog(w.ID)
}

// Lag counts, up to a thousand, the changes that wait for a watch's next fire.
// It reads them from the feed, so it holds on every node and for a paused watch.
func (s *Service) Lag(ctx context.Context, w *store.Watch) (lag int, err error) {
	enough := errors.New("enough")
	_, err = s.readWindow(ctx, s.auth.ActFor(w.Owner.ID), w, func(change note.Change) error {
		if wants(w, change) {
			lag++
		}
		if lag == note.MaxWatchLag {
			return enough
		}
		return nil
	})
	if errors.Is(err, enough) {
		err = nil
	}
	return lag, err
}
