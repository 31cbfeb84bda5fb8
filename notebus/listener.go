package notebus

import "github.com/notewire/notewire/note"

// Listener is woken when rows fall within its reach.
type Listener struct {
	bus   *Bus
	reach note.Reach
	wake  func()
	// Rows after since have been matched against reach. quietUntil stands before
	// the first that fell within it, and is zero if none did.
	since      int64
	quietUntil note.Cursor
	// alwaysArmed is set for a listener that never calls Take.
	alwaysArmed bool
}

// Listen registers for rows published from now on. wake must not block, and is
// not called again until Take.
func (b *Bus) Listen(reach note.Reach, wake func()) *Listener {
	return b.add(&Listener{bus: b, reach: reach, wake: wake})
}

// Notify is Listen for one who does not read the log, and is woken every time.
func (b *Bus) Notify(reach note.Reach, wake func()) (stop func()) {
	return b.add(&Listener{bus: b, reach: reach, wake: wake, alwaysArmed: true}).Close
}

func (b *Bus) add(listener *Listener) *Listener {
	b.mu.Lock()
	defer b.mu.Unlock()
	listener.since = b.Head().Position
	for _, key := range listener.reach {
		if b.groups[key] == nil {
			b.groups[key] = &group{members: map[*Listener]struct{}{}}
		}
		b.groups[key].members[listener] = struct{}{}
	}
	return listener
}

// Close ends the registration. A wake-up that is under way may still arrive.
func (l *Listener) Close() {
	l.bus.mu.Lock()
	defer l.bus.mu.Unlock()
	for _, key := range l.reach {
		if g := l.bus.groups[key]; g != nil {
			delete(g.members, l)
			if len(g.members) == 0 {
				delete(l.bus.groups, key)
			}
		}
	}
}

// Take arms the listener again. It moves the cursor past rows that are known to
// lie outside the reach, and returns the position to read up to: listeners of
// one round all get the same, so that their pages are the same. The listener
// will be woken for any row beyond it.
func (l *Listener) Take(cursor note.Cursor) (_ note.Cursor, upTo int64) {
	l.bus.mu.Lock()
	defer l.bus.mu.Unlock()
	quietUntil := l.quietUntil
	if quietUntil.Position == 0 {
		quietUntil = l.bus.released
	}
	if cursor.Resume == 0 && l.since <= cursor.Position && cursor.Position < quietUntil.Position {
		cursor = quietUntil
	}
	l.since, l.quietUntil = max(l.since, l.bus.released.Position), note.Cursor{}
	return cursor, l.since
}
