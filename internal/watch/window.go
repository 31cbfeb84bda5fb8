package watch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

var periods = map[note.Cadence]time.Duration{note.Immediate: 0, note.Hourly: time.Hour, note.Daily: 24 * time.Hour, note.Weekly: 7 * 24 * time.Hour}

// A window ends after this many pages, since a kb could say hasMore for ever.
// What is left opens the next one.
const maxWindowPages = 2000

// dueAt returns when a window that opens now closes.
func dueAt(w *store.Watch, now time.Time) time.Time {
	if period := periods[w.Cadence]; period > 0 {
		// Truncate counts from the zero time, which is a Monday's midnight in UTC.
		return now.Truncate(period).Add(period)
	}
	return now.Add(time.Duration(w.DebounceSeconds) * time.Second)
}

// window is what lies between a watch's checkpoint and the head, besides changes.
type window struct {
	end   string
	reset bool
}

// fireID is the same whenever the same window is evaluated.
func fireID(w *store.Watch, end string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", w.ID, w.Checkpoint, end))
	return "fire_" + hex.EncodeToString(sum[:12])
}

// readWindow gives visit the changes after a watch's checkpoint, as its owner sees them.
func (s *Service) readWindow(ctx context.Context, owner *auth.Session, w *store.Watch, visit func(note.Change) error) (win window, err error) {
	win.end = w.Checkpoint
	for range maxWindowPages {
		page, err := s.windowPage(ctx, owner, w, win.end)
		if err != nil {
			return win, err
		}
		for _, change := range page.Changes {
			if err := visit(change); err != nil {
				return win, err
			}
		}
		if win.end, win.reset = page.NextCursor, win.reset || page.Reset; !page.HasMore || ctx.Err() != nil {
			break
		}
	}
	return win, ctx.Err()
}

// windowPage gives a query watch all of its window at once, since changes that undo each other must not show.
func (s *Service) windowPage(ctx context.Context, owner *auth.Session, w *store.Watch, cursor string) (*note.Page, error) {
	if isQuery(w) {
		return s.hub.Difference(ctx, owner, w.Filter, w.Where, cursor)
	}
	return s.page(ctx, owner, w, cursor)
}
