package hub

import (
	"context"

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

// Search returns the readable notes that best match what someone typed.
func (h *Hub) Search(ctx context.Context, session *auth.Session, query string, first int) ([]*Hit, error) {
	if err := h.limits.CheckRows("first", first); err != nil {
		return nil, err
	}
	if err := note.CheckLimit("the search's size in bytes", len(query), h.limits.MaxQueryBytes, "max-query-bytes"); err != nil {
		return nil, err
	}
	index, err := h.openIndex(ctx, session)
	if err != nil {
		return nil, err
	}
	defer index.close()
	parsed := search.Parse(query)
	if err := index.prepare(parsed.Lookups()); err != nil {
		return nil, err
	}
	ranked, err := parsed.Rank(index, first)
	if err != nil {
		return nil, err
	}
	return index.hits(ranked, parsed, first, parsed.NeedsText())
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
	index, err := h.openIndex(ctx, session)
	if err != nil {
		return nil, err
	}
	defer index.close()
	entry := index.pass(index.view.At(path))
	if entry == nil {
		return nil, nil
	}
	text, err := h.Text(ctx, entry)
	if err != nil {
		return nil, err
	}
	// Some of a note's words are sure to be common.
	index.own, _ = index.fewNotes()
	ranked, shared, err := search.Similar(index, entry, search.TextOf(entry, text.Document()))
	if err != nil {
		return nil, err
	}
	return index.hits(ranked, shared, first, false)
}

// hits reads the best notes until it has a page. With check, a note's text must
// match the query too.
func (x *readerIndex) hits(ranked search.Ranking, query search.Query, first int, check bool) ([]*Hit, error) {
	var hits []*Hit
	for inVain := 0; ranked.Len() > 0 && len(hits) < first; {
		if inVain > phrasePages*x.hub.limits.MaxPageBytes {
			return nil, note.Errorf(note.LimitExceeded, "too many notes have the words of this phrase in another order; add a rarer word, or leave out the quotes").With("limit", "max-page-bytes")
		}
		var batch []*note.Entry
		var size batchSize
		scores := map[*note.Entry]float64{}
		// As long as every text has matched, no more are read than the page needs.
		for full := false; !full && ranked.Len() > 0 && (inVain > 0 || len(hits)+len(batch) < first); {
			next := ranked.Next()
			batch, scores[next.Note], full = append(batch, next.Note), next.Score, size.fills(next.Note)
		}
		err := x.eachText(batch, func(entry *note.Entry, whole *Text) {
			if len(hits) == first {
				return
			}
			if text := search.TextOf(entry, whole.Document()); !check || query.Matches(text) {
				hits = append(hits, &Hit{Note: entry, Score: scores[entry], Snippet: query.Snippet(text)})
			} else {
				inVain += entry.Size
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return hits, nil
}
