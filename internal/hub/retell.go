package hub

import (
	"context"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/note"
	"github.com/notewire/notewire/notebus"
)

// Retell returns what the feed would tell the caller, at this moment, of changes
// that it gave out before, perhaps to someone else.
func (h *Hub) Retell(ctx context.Context, session *auth.Session, changes []note.Change) ([]note.Change, error) {
	for {
		g, err := h.gate(ctx, session)
		if err != nil {
			return nil, err
		}
		p := pager{request: request{matcher: &note.Matcher{}}, hub: h, reader: g.reader}
		var told []note.Change
		for _, change := range changes {
			row := notebus.Row{Row: note.Row{Position: change.Position, Before: change.Before, After: change.Version}}
			if row.After != nil {
				row.Now = h.catalog.Slot(row.After.NoteID)
			}
			if change, visible := p.classify(&row); visible {
				told = append(told, change)
			}
		}
		// As in the feed, it counts only if the access did not change meanwhile.
		if still, err := session.Reader(ctx); err == nil && still == g.reader {
			return told, nil
		}
	}
}
