package notebus

import (
	"slices"
	"sync/atomic"

	"github.com/notewire/notewire/note"
)

// Row is a log row with a way to its note's present version.
type Row struct {
	note.Row
	// Now holds nil while the note is hidden. It is nil on a row about no note.
	Now *atomic.Pointer[note.Entry]
}

// Bytes estimates the memory that the row holds.
func (r *Row) Bytes() int {
	bytes := 96 + len(r.Subject)
	if r.Before != nil {
		bytes += stateBytes(r.Before)
	}
	if r.After != nil {
		bytes += 200 + stateBytes(&r.After.State) + len(r.After.Title)
	}
	return bytes
}

func stateBytes(state *note.State) int {
	bytes := 64 + len(state.Path) + len(state.Type) + 8*len(state.Terms)
	for _, subgraph := range state.Subgraphs {
		bytes += 16 + len(subgraph)
	}
	return bytes
}

// tail is the newest rows, with no gaps and never empty. Readers take no lock:
// the writer only appends past what they see, or starts a new array.
type tail struct {
	rows            atomic.Pointer[[]*Row]
	bytes, maxBytes int
}

func (t *tail) append(added []*Row) {
	rows := append(*t.rows.Load(), added...)
	for _, row := range added {
		t.bytes += row.Bytes()
	}
	if t.bytes > t.maxBytes {
		t.trim(rows, func(*Row) bool { return t.bytes > t.maxBytes*3/4 })
		return
	}
	t.rows.Store(&rows)
}

// trim makes rows the tail, without the oldest for as long as they should go.
func (t *tail) trim(rows []*Row, goes func(oldest *Row) bool) {
	for len(rows) > 1 && goes(rows[0]) {
		t.bytes -= rows[0].Bytes()
		rows = rows[1:]
	}
	t.rows.Store(new(slices.Clone(rows)))
}

// Head returns the place after the newest row.
func (b *Bus) Head() note.Cursor {
	rows := *b.tail.rows.Load()
	return rows[len(rows)-1].Cursor()
}

// From returns the rows from a position on. It returns none if the tail does
// not hold that position.
func (b *Bus) From(position int64) []*Row {
	rows := *b.tail.rows.Load()
	if skip := position - rows[0].Position; skip >= 0 && skip < int64(len(rows)) {
		return rows[skip:]
	}
	return nil
}

// Oldest returns the position of the tail's first row.
func (b *Bus) Oldest() int64 { return (*b.tail.rows.Load())[0].Position }

// Recall puts older rows before the tail. They must end just before its first
// row. It takes none, and reports false, once the tail is well filled.
func (b *Bus) Recall(older []*Row) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	rows := *b.tail.rows.Load()
	bytes := b.tail.bytes
	for _, row := range older {
		bytes += row.Bytes()
	}
	if len(older) == 0 || older[len(older)-1].Position != rows[0].Position-1 || bytes > b.tail.maxBytes*3/4 {
		return false
	}
	b.tail.bytes = bytes
	b.tail.rows.Store(new(slices.Concat(older, rows)))
	return true
}

// DropBefore forgets the rows before a position, but never the head.
func (b *Bus) DropBefore(position int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tail.trim(*b.tail.rows.Load(), func(oldest *Row) bool { return oldest.Position < position })
}
