package notebus

import (
	"context"
	"time"
)

// A socket write costs the same for one change or fifty, so throughput is
// changes per write, and latency is the time of one round through the listeners.
//
// While writes trickle in, a round starts at once and lets them in as it goes, so
// a change never waits for more than one round. While they pour in, the next
// round waits for a lull, and the writers make it bigger.
const (
	burstRowsPerSecond = 800
	gaugeWindow        = 20 * time.Millisecond
	// How long a round waits for a lull: about ten times what it will take.
	patiencePerListener = 150 * time.Microsecond
	longestPatience     = 500 * time.Millisecond

	// A round wakes its listeners in this many turns, of at least fewestInTurn.
	turnsPerRound = 20
	fewestInTurn  = 50
)

// Run wakes listeners, round after round, until ctx ends.
func (b *Bus) Run(ctx context.Context) {
	var writes gauge
	var idle idleWaiter
	defer idle.close()
	for {
		select {
		case <-ctx.Done():
			return
		case <-b.pending:
		}
		b.awaitLull(ctx, &writes)
		queue := b.release(nil)
		for inTurn := max(len(queue)/turnsPerRound, fewestInTurn); len(queue) > 0 && ctx.Err() == nil; {
			turn := queue[:min(inTurn, len(queue))]
			for _, listener := range turn {
				listener.wake()
			}
			if queue = queue[len(turn):]; len(turn) < inTurn {
				break
			}
			idle.wait()
			if !writes.pouring(b.Head().Position) {
				queue = b.release(queue)
			}
		}
	}
}

// concerned counts, roughly, the listeners that the next round would wake.
func (b *Bus) concerned() (listeners int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, g := range b.touched {
		listeners += len(g.members)
	}
	return listeners
}

func (b *Bus) awaitLull(ctx context.Context, writes *gauge) {
	for started := time.Now(); ctx.Err() == nil && writes.pouring(b.Head().Position); time.Sleep(gaugeWindow) {
		if time.Since(started)+gaugeWindow > min(time.Duration(b.concerned())*patiencePerListener, longestPatience) {
			return
		}
	}
}

// gauge tells a burst of writes from a trickle.
type gauge struct {
	since    time.Time
	position int64
	burst    bool
}

func (g *gauge) pouring(head int64) bool {
	if elapsed := time.Since(g.since); elapsed >= gaugeWindow {
		g.burst = float64(head-g.position)/elapsed.Seconds() >= burstRowsPerSecond
		g.since, g.position = time.Now(), head
	}
	return g.burst
}

// release marks the members of every touched group, and appends those that
// were not marked yet.
func (b *Bus) release(queue []*Listener) []*Listener {
	b.mu.Lock()
	defer b.mu.Unlock()
	// Groups were touched in log order, so a listener's first mark is its earliest.
	for _, g := range b.touched {
		for listener := range g.members {
			if listener.quietUntil.Position == 0 || listener.alwaysArmed {
				listener.quietUntil = g.quietUntil
				queue = append(queue, listener)
			}
		}
		g.quietUntil.Position = 0
	}
	clear(b.touched)
	b.touched = b.touched[:0]
	b.released = b.Head()
	return queue
}
