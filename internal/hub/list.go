package hub

import (
	"context"
	"encoding/base64"
	"iter"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/note"
)

// ListQuery asks for one page of notes.
type ListQuery struct {
	Filter note.Filter
	Where  []note.FieldMatch
	Order  note.Order
	First  int
	After  string
}

// List is one page of notes.
type List struct {
	Notes     []*note.Entry
	EndCursor *string
	HasMore   bool
	// total counts once, and then lets go of the catalog.
	total func() int
	// position is the last log row that the list reflects.
	position int64
}

// Notes returns one page of the notes that the caller can read.
func (h *Hub) Notes(ctx context.Context, session *auth.Session, query ListQuery) (*List, error) {
	s, err := h.selection(ctx, session, query.Filter, query.Where)
	if err != nil {
		return nil, err
	}
	if err := h.limits.CheckRows("first", query.First); err != nil {
		return nil, err
	}
	entries, err := s.after(query.Order, query.After)
	if err != nil {
		return nil, err
	}
	list := h.firstPage(entries, query)
	list.total, list.position = sync.OnceValue(s.count), s.view.Position
	return list, nil
}

// firstPage takes as many entries as a page holds.
func (h *Hub) firstPage(entries iter.Seq[*note.Entry], query ListQuery) *List {
	list, bytes := &List{}, 0
	for entry := range entries {
		bytes += entry.Size
		if count := len(list.Notes); count == query.First || count > 0 && bytes > h.limits.MaxPageBytes {
			list.HasMore = true
			break
		}
		list.Notes = append(list.Notes, entry)
	}
	if count := len(list.Notes); count > 0 {
		list.EndCursor = new(listCursor(query.Order, list.Notes[count-1]))
	}
	return list
}

// TotalCount counts the notes of all pages, as of the moment of this one.
func (l *List) TotalCount() int { return l.total() }

func listCursor(order note.Order, last *note.Entry) string {
	if order == note.Newest {
		return "v" + strconv.FormatInt(last.Version, 10)
	}
	return "p" + base64.RawURLEncoding.EncodeToString([]byte(last.Path))
}

// after yields the selection in order, from just after a listCursor.
func (s selection) after(order note.Order, cursor string) (iter.Seq[*note.Entry], error) {
	bad := func() error {
		return note.Errorf(note.BadCursor, "%.60q is not an endCursor for this order; pass one unchanged, or none to start again", cursor)
	}
	if order == note.Newest {
		if cursor == "" {
			return s.newestFirst(math.MaxInt64), nil
		}
		digits, ok := strings.CutPrefix(cursor, "v")
		version, err := strconv.ParseInt(digits, 10, 64)
		if !ok || err != nil {
			return nil, bad()
		}
		return s.newestFirst(version - 1), nil
	}
	encoded, ok := strings.CutPrefix(cursor, "p")
	path, err := base64.RawURLEncoding.DecodeString(encoded)
	if cursor != "" && !ok || err != nil {
		return nil, bad()
	}
	return s.byPath(string(path) + "\x00"), nil
}
