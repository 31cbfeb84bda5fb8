package hub

import (
	"context"
	"slices"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/note"
)

// Relist is Notes for a first page, given a former answer to the same query under
// the same access. It applies the log rows since then, so it counts nothing again,
// and looks for more notes only to fill a gap in the page.
func (h *Hub) Relist(ctx context.Context, session *auth.Session, query ListQuery, former *List) (*List, error) {
	s, err := h.selection(ctx, session, query.Filter, query.Where)
	if err != nil {
		return nil, err
	}
	if err := h.reach(ctx, s.view.Position); err != nil {
		return nil, err
	}
	rows, behind := h.bus.From(former.position), int(s.view.Position-former.position)
	if len(rows) <= behind || behind > s.view.Len() {
		// The rows have left memory, or they outnumber the notes.
		return h.Notes(ctx, session, query)
	}
	net := netChanges{selection: s}
	for _, row := range rows[1 : 1+behind] {
		net.add(&row.Row)
	}
	leading, total := net.applyTo(former, query.Order)
	if missing := min(query.First, total) - len(leading); missing > 0 && former.HasMore {
		rest, err := s.after(query.Order, *former.EndCursor)
		if err != nil {
			return nil, err
		}
		leading = append(leading, h.firstPage(rest, ListQuery{First: missing}).Notes...)
	}
	list := h.firstPage(slices.Values(leading), query)
	list.HasMore, list.total, list.position = len(list.Notes) < total, func() int { return total }, s.view.Position
	return list, nil
}

// applyTo returns the notes that now come no later than the end of a former page,
// in order, and the count of all.
func (n *netChanges) applyTo(former *List, order note.Order) (leading []*note.Entry, total int) {
	compare := comparePaths
	if order == note.Newest {
		compare = compareNewest
	}
	leading = slices.DeleteFunc(slices.Clone(former.Notes), func(entry *note.Entry) bool { return n.byNote[entry.NoteID] != nil })
	total = former.TotalCount()
	for _, row := range n.byNote {
		if row.Before != nil {
			total--
		}
		if row.After == nil {
			continue
		}
		if total++; !former.HasMore || compare(row.After, former.Notes[len(former.Notes)-1]) <= 0 {
			leading = append(leading, row.After)
		}
	}
	slices.SortFunc(leading, compare)
	return leading, total
}
