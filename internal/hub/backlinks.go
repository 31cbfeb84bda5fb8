package hub

import (
	"context"
	"slices"
	"strings"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/markdown"
	"github.com/notewire/notewire/internal/search"
	"github.com/notewire/notewire/note"
)

// Backlinks returns the readable notes that have a note among their Links, by path:
// the first so many whose path sorts after the given one.
func (h *Hub) Backlinks(ctx context.Context, session *auth.Session, entry *note.Entry, first int, after string) ([]*note.Entry, error) {
	index, err := h.openIndex(ctx, session)
	if err != nil {
		return nil, err
	}
	defer index.close()
	name := note.Fold(note.Stem(entry.Path))
	versions, err := index.Holding(search.LinksTo(name))
	if err != nil {
		return nil, err
	}
	// These may link to a note of this name. Which one that is depends on the reader.
	candidates := slices.AppendSeq(slices.Collect(search.Readable(index, versions)), index.after(index.indexed))
	candidates = slices.DeleteFunc(candidates, func(source *note.Entry) bool { return source.Path <= after || source.NoteID == entry.NoteID })
	slices.SortFunc(candidates, comparePaths)

	var sources []*note.Entry
	resolver := index.resolver()
	for batch := range batches(slices.Values(slices.Compact(candidates))) {
		links, err := index.linksNamed(name, batch)
		if err != nil {
			return nil, err
		}
		for _, source := range batch {
			if slices.ContainsFunc(links[source.Version], func(link markdown.Link) bool {
				target := resolver.Resolve(source.Path, link)
				return target != nil && target.NoteID == entry.NoteID
			}) {
				sources = append(sources, source)
			}
		}
		if len(sources) >= first {
			return sources[:first], nil
		}
	}
	return sources, nil
}

// linksNamed returns the links of some notes that have a name, by version.
func (x *readerIndex) linksNamed(name string, batch []*note.Entry) (map[int64][]markdown.Link, error) {
	var indexed []int64
	var backlog []*note.Entry
	for _, entry := range batch {
		if entry.Version <= x.indexed {
			indexed = append(indexed, entry.Version)
		} else {
			backlog = append(backlog, entry)
		}
	}
	links := make(map[int64][]markdown.Link, len(batch))
	err := x.hub.store.Reader(x.ctx).EachLinks(indexed, func(version int64, encoded string) {
		for line := range strings.Lines(encoded) {
			if link := decodeLink(line); link.Name() == name {
				links[version] = append(links[version], link)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return links, x.eachText(backlog, func(entry *note.Entry, text *Text) { links[entry.Version] = markdown.LinksNamed(text.Content, name) })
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

func decodeLink(line string) markdown.Link {
	return markdown.Link{Target: line[1 : len(line)-1], Relative: line[0] == 'm'}
}
