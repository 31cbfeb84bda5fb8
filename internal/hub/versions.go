package hub

import (
	"context"
	"time"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/note"
)

// Where some versions are closed, the rest are looked for so many at a time.
const historyRows = 500

// Version is one state of a note, past or present.
type Version struct {
	ID   string
	Path string
	At   time.Time
	// Entry gives the right to its Text. It has no Type, Title, Hash or Terms.
	Entry *note.Entry
}

// Versions returns a note's history from this entry back. A version is in it only
// if the caller can read the note now, and that version's own path and subgraphs.
func (h *Hub) Versions(ctx context.Context, session *auth.Session, entry *note.Entry, first int) ([]*Version, error) {
	if err := h.limits.CheckRows("first", first); err != nil {
		return nil, err
	}
	now := h.catalog.Slot(entry.NoteID).Load()
	g, err := h.gate(ctx, session)
	if err != nil || g.pass(now) == nil {
		return nil, err
	}
	var versions []*Version
	for next, rows := entry.Version, first; next != 0 && len(versions) < first; rows = historyRows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var history []*note.Entry
		if history, next, err = h.store.Reader(ctx).History(next, rows); err != nil {
			return nil, err
		}
		for _, old := range history {
			if g.pass(old) != nil && len(versions) < first {
				versions = append(versions, &Version{ID: old.VersionID(), Path: old.Path, At: old.At, Entry: old})
			}
		}
	}
	return versions, nil
}
