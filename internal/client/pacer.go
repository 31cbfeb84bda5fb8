package client

import (
	"context"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/notewire/notewire/note"
)

const (
	// steadyAfter is how long a hub must stay up for its last outage to be forgotten.
	steadyAfter = 5 * time.Second
	// Two resets in a row can be two changes of access. More look like a loop.
	toleratedResets = 2
	// resetMemory is longer than the longest pause, so that pausing ends no series.
	resetMemory = 2 * time.Minute
	// An honest hub passes ten thousand rows with each empty page that has more.
	toleratedBlanks = 200
	blankPause      = 100 * time.Millisecond
)

// Pacer holds a reader back, with jitter, from a hub that fails or runs in
// circles. Its zero value is ready, for one goroutine.
type Pacer struct {
	// Longest, if set, is about the longest pause.
	Longest time.Duration

	outagePauses, resetPauses *backoff.ExponentialBackOff
	down, caughtUp            bool
	upSince, lastReset        time.Time
	resets, blanks            int
}

// Progress is what a Pacer needs to know of a page.
type Progress struct{ Moved, Empty, HasMore, Reset bool }

// next starts a series of pauses if there is none, and returns its next.
func (p *Pacer) next(series **backoff.ExponentialBackOff, first, longest time.Duration) time.Duration {
	if p.Longest > 0 {
		longest = p.Longest
	}
	if *series == nil {
		*series = &backoff.ExponentialBackOff{InitialInterval: first, MaxInterval: longest, Multiplier: 1.6, RandomizationFactor: 0.5}
	}
	return (*series).NextBackOff()
}

// Down reports whether the last call failed.
func (p *Pacer) Down() bool { return p.down }

// Failed returns the pause before the next attempt. A hub that answers once and
// fails again is still in the same outage.
func (p *Pacer) Failed() time.Duration {
	if !p.down && time.Since(p.upSince) > steadyAfter {
		p.outagePauses = nil
	}
	p.down = true
	return p.next(&p.outagePauses, 100*time.Millisecond, 10*time.Second)
}

// Paged returns the pause before the next page, and any trouble worth reporting.
// The rest of a snapshot does not end a series of resets; an ordinary page after it does.
func (p *Pacer) Paged(page Progress) (pause time.Duration, trouble error) {
	if p.down {
		p.down, p.upSince = false, time.Now()
	}
	if page.Moved {
		p.outagePauses = nil
	}
	if p.caughtUp && !page.Reset && !page.HasMore || time.Since(p.lastReset) > resetMemory {
		p.resets, p.resetPauses = 0, nil
	}
	p.caughtUp = !page.HasMore
	if p.blanks++; !page.Empty || !page.HasMore {
		p.blanks = 0
	}
	if page.Reset {
		if p.resets, p.lastReset = p.resets+1, time.Now(); p.resets > toleratedResets {
			return p.next(&p.resetPauses, 500*time.Millisecond, time.Minute), fmt.Errorf("the hub has reset the feed %d times in a row", p.resets)
		}
	}
	if p.blanks > toleratedBlanks {
		return blankPause, nil
	}
	return 0, nil
}

// Retry repeats a call that is safe to repeat until the hub answers it, with the
// pauses of Follow. It tells report, which may be nil, of each failure.
func Retry(ctx context.Context, report func(trouble error, pause time.Duration), call func() error) error {
	var pace Pacer
	for {
		err := call()
		if !note.CodeOf(err).Retryable() {
			return err
		}
		pause := pace.Failed()
		if report != nil {
			report(err, pause)
		}
		if err := Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// Sleep pauses until ctx ends at the latest, and returns the cause if it has.
func Sleep(ctx context.Context, pause time.Duration) error {
	if pause > 0 {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}
