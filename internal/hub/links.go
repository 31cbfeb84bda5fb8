package hub

import (
	"context"
	"iter"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/markdown"
	"github.com/notewire/notewire/note"
)

// resolver resolves links as if the notes that do not pass did not exist.
func (g gate) resolver() *markdown.Resolver {
	return markdown.NewResolver(func(name string) iter.Seq[*note.Entry] {
		return g.readable(g.view.With(note.NameTerm(name)))
	})
}

// embeddable is the notes that one rendering may draw on.
type embeddable struct {
	*markdown.Resolver
	ctx    context.Context
	hub    *Hub
	charge func(bytes int) error
}

func (e embeddable) Content(entry *note.Entry) (string, error) {
	if err := e.ctx.Err(); err != nil {
		return "", err
	}
	if err := e.charge(entry.Size); err != nil {
		return "", err
	}
	text, err := e.hub.Text(e.ctx, entry)
	if err != nil {
		return "", err
	}
	return text.Content, nil
}

// HTML renders a note that this hub gave out, with the links and embeds that the
// caller may follow. charge is told the size of the note and of each embed before
// that is read, and may hold the rendering up or end it.
func (h *Hub) HTML(ctx context.Context, session *auth.Session, entry *note.Entry, charge func(bytes int) error) (string, error) {
	g, err := h.gate(ctx, session)
	if err != nil {
		return "", err
	}
	return markdown.Render(entry, embeddable{g.resolver(), ctx, h, charge})
}

// Links returns the other readable notes that a note links to or embeds, in the
// order of its text.
func (h *Hub) Links(ctx context.Context, session *auth.Session, entry *note.Entry) ([]*note.Entry, error) {
	g, err := h.gate(ctx, session)
	if err != nil {
		return nil, err
	}
	text, err := h.Text(ctx, entry)
	if err != nil {
		return nil, err
	}
	var targets []*note.Entry
	resolver, seen := g.resolver(), map[int64]bool{entry.NoteID: true}
	for _, link := range markdown.Links(text.Content) {
		if target := resolver.Resolve(entry.Path, link); target != nil && !seen[target.NoteID] {
			targets, seen[target.NoteID] = append(targets, target), true
		}
	}
	return targets, nil
}
