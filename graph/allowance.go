package graph

import (
	"context"
	"maps"
	"sync"

	"github.com/99designs/gqlgen/graphql"

	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

// allowance bounds the text in one response, which aliases and links could
// otherwise multiply. It also holds the texts that the response has loaded.
// Each event of a stream has its own.
type allowance struct {
	mu           sync.Mutex
	limit, spent int
	loaded       int
	// failure keeps every other row of a list from trying the database again.
	failure error
	texts   map[int64]*hub.Text
	// turn is the line of turns that this answer holds one of, or nil.
	turns turns
	turn  chan struct{}
}

// One cause can fail every row of a page.
const mostErrors = 20

type allowanceKey struct{}

func (r *Resolver) withAllowance(ctx context.Context, large turns, next graphql.ResponseHandler) *graphql.Response {
	limits := r.Hub.Limits()
	// A full page fits, with each note as text and as HTML.
	a := &allowance{limit: 4 * max(limits.MaxPageBytes, limits.MaxNoteBytes), turns: large}
	defer a.endTurn()
	response := next(context.WithValue(ctx, allowanceKey{}, a))
	if response != nil {
		response.Errors = response.Errors[:min(len(response.Errors), mostErrors)]
	}
	return response
}

// spend counts bytes that go into the response, or work of that size.
func spend(ctx context.Context, bytes int) error {
	a := ctx.Value(allowanceKey{}).(*allowance)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.spent += bytes
	if err := note.CheckLimit("the size in bytes of the text in this answer", a.spent, a.limit, "max-page-bytes"); err != nil {
		return err
	}
	return a.awaitTurn(ctx, bytes)
}

// text returns a note's text. The first note of a list loads those of the whole list.
func (r *Resolver) text(ctx context.Context, entry *note.Entry) (*hub.Text, error) {
	a := ctx.Value(allowanceKey{}).(*allowance)
	a.mu.Lock()
	defer a.mu.Unlock()
	if text := a.texts[entry.Version]; text != nil {
		return text, nil
	}
	if a.failure != nil {
		return nil, a.failure
	}
	wanted := []*note.Entry{entry}
	a.loaded += entry.Size
	if err := note.CheckLimit("the size in bytes of the notes that this answer reads", a.loaded, a.limit, "max-page-bytes"); err != nil {
		return nil, err
	}
	for _, sibling := range enclosingList(graphql.GetFieldContext(ctx)) {
		if sibling != nil && sibling != entry && a.texts[sibling.Version] == nil && a.loaded+sibling.Size <= a.limit {
			wanted, a.loaded = append(wanted, sibling), a.loaded+sibling.Size
		}
	}
	if a.failure = a.awaitTurn(ctx, entry.Size); a.failure != nil {
		return nil, a.failure
	}
	texts, err := r.Hub.Texts(ctx, wanted...)
	if err != nil {
		// The cause is logged once, with the first error.
		a.failure = note.Errorf(note.Unavailable, "the note's text could not be loaded; try again shortly")
		return nil, err
	}
	if a.texts == nil {
		a.texts = texts
	} else {
		maps.Copy(a.texts, texts)
	}
	return texts[entry.Version], nil
}

// enclosingList returns the notes of the nearest list around a field.
func enclosingList(field *graphql.FieldContext) []*note.Entry {
	for ; field != nil; field = field.Parent {
		switch list := field.Result.(type) {
		case []*note.Entry:
			return list
		case []note.Change:
			entries := make([]*note.Entry, len(list))
			for i := range list {
				entries[i] = list[i].Note
			}
			return entries
		}
	}
	return nil
}
