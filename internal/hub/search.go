package hub

import (
	"context"
	"iter"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/search"
	"github.com/notewire/notewire/note"
)

// One search reads at most so many pages' worth of text in which a phrase is not.
const phrasePages = 4

// Hit is a note that a search found.
type Hit struct {
	// Kb is nil for a note of this hub.
	Kb   *string
	Note *note.Entry
	// Score is higher for a better hit of the same search.
	Score float64
	// Snippet is escaped HTML, with <mark> around what matched.
	Snippet string
}

// readerIndex is the search index behind a gate.
type readerIndex struct {
	gate
	ctx context.Context
	hub *Hub
}

func (x readerIndex) Holding(key string, prefix bool) ([]int64, error) {
	if err := x.ctx.Err(); err != nil {
		return nil, err
	}
	return x.hub.holding(x.ctx, indexKey{key, prefix}, x.view.Position)
}

func (x readerIndex) Readable(version int64) *note.Entry { return x.pass(x.view.WithVersion(version)) }
func (x readerIndex) Notes() iter.Seq[*note.Entry]       { return x.readable(x.view.OldestFirst(0)) }

func (h *Hub) readerIndex(ctx context.Context, session *auth.Session) (readerIndex, error) {
	g, err := h.indexedGate(ctx, session)
	return readerIndex{g, ctx, h}, err
}

// Search returns the readable notes that best match what someone typed.
func (h *Hub) Search(ctx context.Context, session *auth.Session, query string, first int) ([]*Hit, error) {
	if err := h.limits.CheckRows("first", first); err != nil {
		return nil, err
	}
	if err := note.CheckLimit("the search's size in bytes", len(query), h.limits.MaxQueryBytes, "max-query-bytes"); err != nil {
		return nil, err
	}
	index, err := h.readerIndex(ctx, session)
	if err != nil {
		return nil, err
	}
	parsed := search.Parse(query)
	ranked, err := parsed.Rank(index)
	if err != nil {
		return nil, err
	}
	return h.hits(ctx, ranked, parsed, first, parsed.NeedsText())
}

// Similar returns the readable notes that are most like the one at a path. There
// are none if the caller cannot read that.
func (h *Hub) Similar(ctx context.Context, session *auth.Session, path string, first int) ([]*Hit, error) {
	if err := h.limits.CheckRows("first", first); err != nil {
		return nil, err
	}
	path, err := note.CleanPath(path, h.limits)
	if err != nil {
		return nil, err
	}
	index, err := h.readerIndex(ctx, session)
	if err != nil {
		return nil, err
	}
	entry := index.pass(index.view.At(path))
	if entry == nil {
		return nil, nil
	}
	text, err := h.Text(ctx, entry)
	if err != nil {
		return nil, err
	}
	ranked, shared, err := search.Similar(index, entry, search.TextOf(entry, text.Document()))
	if err != nil {
		return nil, err
	}
	return h.hits(ctx, ranked, shared, first, false)
}

// hits reads the best notes until it has a page. With check, a note's text must
// match the query too.
func (h *Hub) hits(ctx context.Context, ranked []search.Ranked, query search.Query, first int, check bool) ([]*Hit, error) {
	var hits []*Hit
	for inVain := 0; len(ranked) > 0 && len(hits) < first; {
		if inVain > phrasePages*h.limits.MaxPageBytes {
			return nil, note.Errorf(note.LimitExceeded, "too many notes have the words of this phrase in another order; add a rarer word, or leave out the quotes").With("limit", "max-page-bytes")
		}
		wanted := first - len(hits)
		if inVain > 0 {
			wanted = batchNotes
		}
		var batch []*note.Entry
		for bytes := 0; len(batch) < min(wanted, len(ranked)) && bytes < batchBytes; {
			entry := ranked[len(batch)].Note
			batch, bytes = append(batch, entry), bytes+entry.Size
		}
		texts, err := h.Texts(ctx, batch...)
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(batch) && len(hits) < first; i++ {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			entry := batch[i]
			if text := search.TextOf(entry, texts[entry.Version].Document()); !check || query.Matches(text) {
				hits = append(hits, &Hit{Note: entry, Score: ranked[i].Score, Snippet: query.Snippet(text)})
			} else {
				inVain += entry.Size
			}
		}
		ranked = ranked[len(batch):]
	}
	return hits, nil
}
