package notebus

import (
	"context"
	"time"
)

// A socket write costs the same for one change or fifty, so throughput is
// changes per write. An idle bus wakes listeners at once. After a round it
// pauses in proportion to the listeners woken, which leaves the writers time to
// make the next round bigger.
const (
	pausePerListener = 25 * time.Microsecond
	shortestPause    = time.Millisecond
	longestPause     = 500 * time.Millisecond
)

// Run wakes listeners, round after round, until ctx ends.
func (b *Bus) Run(ctx context.Context) {
	var woken []*Listener
	for {
		select {
		case <-ctx.Done():
			return
		case <-b.pending:
		}
		woken = b.release(woken[:0])
		pause := min(time.Duration(len(woken))*pausePerListener, longestPause)
		next := time.Now().Add(pause)
		for _, listener := range woken {
			listener.wake()
		}
		clear(woken)
		if pause >= shortestPause {
			select {
			case <-ctx.Done():
			case <-time.After(time.Until(next)):
			}
		}
	}
}

// release marks the members of every touched group, and appends those that
// were not marked yet.
func (b *Bus) release(woken []*Listener) []*Listener {
	b.mu.Lock()
	defer b.mu.Unlock()
	// Groups were touched in log order, so a listener's first mark is its earliest.
	for _, g := range b.touched {
		for listener := range g.members {
			if listener.quietUntil.Position == 0 || listener.alwaysArmed {
				listener.quietUntil = g.quietUntil
				woken = append(woken, listener)
			}
		}
		g.quietUntil.Position = 0
	}
	clear(b.touched)
	b.touched = b.touched[:0]
	b.released = b.Head()
	return woken
}
