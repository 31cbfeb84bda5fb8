package hub

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/markdown"
	"github.com/notewire/notewire/internal/search"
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
	ctx  context.Context
	hub  *Hub
	read int
}

func (e *embeddable) Content(entry *note.Entry) (string, error) {
	if err := e.ctx.Err(); err != nil {
		return "", err
	}
	text, err := e.hub.Text(e.ctx, entry)
	if err != nil {
		return "", err
	}
	e.read += entry.Size
	return text.Content, nil
}

// HTML renders a note that this hub gave out, with the links and embeds that the
// caller may follow. read is how many bytes of markdown that took.
func (h *Hub) HTML(ctx context.Context, session *auth.Session, entry *note.Entry) (html string, read int, err error) {
	g, err := h.gate(ctx, session)
	if err != nil {
		return "", 0, err
	}
	notes := &embeddable{Resolver: g.resolver(), ctx: ctx, hub: h}
	html, err = markdown.Render(entry, notes)
	return html, notes.read, err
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

// Backlinks returns the readable notes that have a note among their Links, by path.
func (h *Hub) Backlinks(ctx context.Context, session *auth.Session, entry *note.Entry) ([]*note.Entry, error) {
	index, err := h.readerIndex(ctx, session)
	if err != nil {
		return nil, err
	}
	name := note.Fold(note.Stem(entry.Path))
	versions, err := index.Holding(search.LinkKey(name), false)
	if err != nil {
		return nil, err
	}
	versions = slices.DeleteFunc(slices.Clone(versions), func(version int64) bool { return index.Readable(version) == nil })

	// These link to a note of this name. Which one that is depends on the reader.
	var sources []*note.Entry
	resolver := index.resolver()
	err = h.store.Reader(ctx).EachLinks(versions, func(version int64, links string) {
		source := index.Readable(version)
		for link := range decodeLinks(links) {
			if source.NoteID == entry.NoteID || link.Name() != name {
				continue
			}
			if target := resolver.Resolve(source.Path, link); target != nil && target.NoteID == entry.NoteID {
				sources = append(sources, source)
				return
			}
		}
	})
	slices.SortFunc(sources, func(a, b *note.Entry) int { return strings.Compare(a.Path, b.Path) })
	return sources, err
}

// encodeLinks gives each link a line: m for a markdown link or w, then its target.
func encodeLinks(links []markdown.Link) []byte {
	encoded := []byte{}
	for _, link := range links {
		kind := byte('w')
		if link.Relative {
			kind = 'm'
		}
		// No path has a line break, so such a link leads nowhere.
		if !strings.Contains(link.Target, "\n") {
			encoded = append(append(append(encoded, kind), link.Target...), '\n')
		}
	}
	return encoded
}

func decodeLinks(encoded string) iter.Seq[markdown.Link] {
	return func(yield func(markdown.Link) bool) {
		for line := range strings.Lines(encoded) {
			if !yield(markdown.Link{Target: line[1 : len(line)-1], Relative: line[0] == 'm'}) {
				return
			}
		}
	}
}
