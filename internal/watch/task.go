package watch

import (
	"context"
	"sync"
	"time"
)

// task runs a step whenever it is woken, and never twice at once. It has a
// goroutine only meanwhile, so that ten thousand idle watches have none.
type task struct {
	ctx context.Context
	// step returns when it wants to run again unasked, or the zero time.
	step func(context.Context) time.Time
	// end runs in place of the step at the first wake-up after ctx has ended.
	end   func()
	timer *time.Timer

	mu             sync.Mutex
	running, again bool
}

// wake has the step run soon. It never blocks.
func (t *task) wake() {
	if t.claim() {
		go t.loop()
	}
}

// run is wake on the caller's goroutine.
func (t *task) run() {
	if t.claim() {
		t.loop()
	}
}

// claim reports whether the caller is to run the loop.
func (t *task) claim() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	idle := !t.running
	t.running, t.again = true, !idle
	return idle
}

func (t *task) loop() {
	for again := true; again; {
		if t.timer != nil {
			t.timer.Stop()
		}
		if t.ctx.Err() != nil {
			// It stays claimed, so it never runs again.
			t.end()
			return
		}
		if at := t.step(t.ctx); !at.IsZero() {
			t.timer = time.AfterFunc(time.Until(at), t.run)
		}
		t.mu.Lock()
		again, t.running, t.again = t.again, t.again, false
		t.mu.Unlock()
	}
}

// turns lets only so many callers at a time do something.
type turns chan struct{}

func (t turns) take(ctx context.Context, work func() error) error {
	select {
	case t <- struct{}{}:
		defer func() { <-t }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}
