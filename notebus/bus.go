package notebus

import (
	"sync"

	"github.com/notewire/notewire/note"
)

// Bus is the tail of one log, and its listeners.
type Bus struct {
	tail tail

	mu     sync.Mutex
	groups map[note.Key]*group
	// touched are the groups that rows after released fall under.
	touched []*group
	// released is the head as of the last round of wake-ups.
	released note.Cursor
	pending  chan struct{}
}

// group is the listeners of one key.
type group struct {
	members map[*Listener]struct{}
	// quietUntil stands before the first row that touched the group since the
	// last round. It is zero if none did.
	quietUntil note.Cursor
}

// New starts a tail of about maxBytes at the log's head. Run wakes its listeners.
func New(head *Row, maxBytes int) *Bus {
	bus := &Bus{groups: map[note.Key]*group{}, released: head.Cursor(), pending: make(chan struct{}, 1)}
	bus.tail.rows.Store(&[]*Row{head})
	bus.tail.bytes, bus.tail.maxBytes = head.Bytes(), maxBytes
	return bus
}

// Publish appends committed rows, which must follow the head without a gap. Its
// cost does not depend on the number of listeners.
func (b *Bus) Publish(rows []*Row) {
	b.mu.Lock()
	defer b.mu.Unlock()
	before := b.Head()
	for _, row := range rows {
		b.touchFor(row, before)
		before = row.Cursor()
	}
	b.tail.append(rows)
	if len(b.touched) == 0 {
		b.released = before
		return
	}
	select {
	case b.pending <- struct{}{}:
	default:
	}
}

func (b *Bus) touchFor(row *Row, before note.Cursor) {
	touch := func(key note.Key) bool {
		if g := b.groups[key]; g != nil && g.quietUntil.Position == 0 {
			g.quietUntil = before
			b.touched = append(b.touched, g)
		}
		return true
	}
	if row.Subject != "" {
		touch(note.Key{Kind: note.SubjectKey, Name: row.Subject})
	}
	if row.Before != nil {
		row.Before.Keys()(touch)
	}
	if row.After != nil {
		row.After.Keys()(touch)
	}
}
