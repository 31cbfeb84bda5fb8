package client

import (
	"context"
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
)

func newBackOff(first, longest time.Duration) *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{InitialInterval: first, MaxInterval: longest, Multiplier: 1.6, RandomizationFactor: 0.5}
}

// outages paces the attempts to reach a hub. A hub that answers once and fails
// again is still in the same outage.
type outages struct {
	pauses  *backoff.ExponentialBackOff
	down    bool
	upSince time.Time
}

func newOutages() *outages { return &outages{pauses: newBackOff(100*time.Millisecond, 10*time.Second)} }

// fail returns the pause before the next attempt.
func (o *outages) fail() time.Duration {
	if !o.down && time.Since(o.upSince) > steadyAfter {
		o.pauses.Reset()
	}
	o.down = true
	return o.pauses.NextBackOff()
}

// succeed reports whether the hub was down until now.
func (o *outages) succeed(progressed bool) bool {
	wasDown := o.down
	if wasDown {
		o.down, o.upSince = false, time.Now()
	}
	if progressed {
		o.pauses.Reset()
	}
	return wasDown
}

// resets paces a reader whom a hub tells to start over again and again.
type resets struct {
	pauses   *backoff.ExponentialBackOff
	count    int
	last     time.Time
	caughtUp bool
}

func newResets() *resets { return &resets{pauses: newBackOff(500*time.Millisecond, time.Minute)} }

// observe returns the pause before the next page. The rest of a snapshot does not
// end a series of resets; an ordinary page after it does.
func (r *resets) observe(page Page) time.Duration {
	if r.caughtUp && !page.Reset && !page.HasMore || time.Since(r.last) > resetMemory {
		r.count = 0
		r.pauses.Reset()
	}
	r.caughtUp = !page.HasMore
	if !page.Reset {
		return 0
	}
	r.last = time.Now()
	if r.count++; r.count <= toleratedResets {
		return 0
	}
	return r.pauses.NextBackOff()
}

// Retry repeats a call that is safe to repeat until the hub answers it, with the
// pauses of Follow. It tells report, which may be nil, of each failure.
func Retry(ctx context.Context, report func(trouble error, pause time.Duration), call func() error) error {
	outages := newOutages()
	for {
		err := call()
		if !note.CodeOf(err).Retryable() {
			return err
		}
		pause := outages.fail()
		if report != nil {
			report(err, pause)
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, pause time.Duration) error {
	if pause > 0 {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}
