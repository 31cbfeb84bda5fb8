package federation

import (
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/notewire/notewire/note"
)

const (
	// Two resets in a row can be two changes of access. More look like a loop.
	toleratedResets = 2
	// After this long without a reset, the next is a first again.
	resetMemory = time.Minute
)

// pacer backs off, with jitter, from a kb that fails or keeps resetting.
type pacer struct {
	pauses    *backoff.ExponentialBackOff
	resets    int
	lastReset time.Time
}

// after returns the pause that a call's outcome asks for.
func (p *pacer) after(page *note.Page, err error) time.Duration {
	if time.Since(p.lastReset) > resetMemory {
		p.resets = 0
	}
	if err == nil && page.Reset {
		p.resets, p.lastReset = p.resets+1, time.Now()
	}
	if err == nil && (!page.Reset || p.resets <= toleratedResets) {
		if p.resets <= toleratedResets {
			p.pauses = nil
		}
		return 0
	}
	if p.pauses == nil {
		p.pauses = &backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, MaxInterval: 5 * time.Second, Multiplier: 1.6, RandomizationFactor: 0.5}
	}
	return p.pauses.NextBackOff()
}
