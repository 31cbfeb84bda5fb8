package hub

import (
	"cmp"
	"context"
	"slices"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/note"
)

// Difference tells, in one page, how the result of Notes has changed since a cursor:
// the notes that left it, and then the others in the order of their versions. It
// resets as the feed does for a reader of events. Its work follows the rows since
// the cursor, whatever the size of the result.
func (h *Hub) Difference(ctx context.Context, session *auth.Session, filter note.Filter, where []note.FieldMatch, cursor string) (*note.Page, error) {
	since, err := note.ParseCursor(cursor)
	if err != nil {
		return nil, err
	}
	// This comes first, since it brings a node that lags up to the cursor.
	known, err := h.knows(ctx, since)
	if err != nil {
		return nil, err
	}
	s, err := h.selection(ctx, session, filter, where)
	if err != nil {
		return nil, err
	}
	net, end := netChanges{selection: s}, since
	for known && end.Position < s.view.Position {
		rows, err := h.rowsFrom(ctx, end.Position+1)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		known = len(rows) > 0 // Else the log was pruned under this reader.
		for _, row := range rows[:min(int64(len(rows)), s.view.Position-end.Position)] {
			net.add(&row.Row)
			end = row.Cursor()
		}
	}
	if !known {
		return &note.Page{NextCursor: h.Head().String(), Reset: true}, nil
	}
	return &note.Page{Changes: net.changes(), NextCursor: end.String(), Reset: since.Position < s.reader.ChangedAt}, nil
}

// netChanges folds consecutive log rows into one for each note. That has the
// Position and Before of the note's first row, and the After of its last. A side
// that is outside the selection is nil.
type netChanges struct {
	selection
	byNote map[int64]*note.Row
}

func (n *netChanges) add(row *note.Row) {
	var after *note.Entry
	if row.After != nil && n.holds(&row.After.State) {
		after = row.After
	}
	if folded := n.byNote[row.NoteID]; folded != nil {
		folded.After = after
		return
	}
	var before *note.State
	if row.Before != nil && n.holds(row.Before) {
		before = row.Before
	}
	if before == nil && after == nil {
		return
	}
	if n.byNote == nil {
		n.byNote = map[int64]*note.Row{}
	}
	n.byNote[row.NoteID] = &note.Row{Position: row.Position, Before: before, After: after}
}

func (n *netChanges) changes() []note.Change {
	var removals, arrivals []note.Change
	for _, row := range n.byNote {
		if row.After != nil {
			arrivals = append(arrivals, arrival(row, row.Before != nil, row.After))
		} else if row.Before != nil && row.Position > n.reader.ChangedAt {
			// As in the feed, an earlier one could name a path that the reader never had.
			removals = append(removals, removal(row))
		}
	}
	slices.SortFunc(removals, func(a, b note.Change) int { return cmp.Compare(a.Position, b.Position) })
	slices.SortFunc(arrivals, func(a, b note.Change) int { return cmp.Compare(a.Version.Version, b.Version.Version) })
	return append(removals, arrivals...)
}
