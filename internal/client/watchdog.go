package client

import (
	"context"
	"errors"
	"time"
)

var errSilent = errors.New("it stayed silent for too long")

// watchdog ends a request whose other side keeps it waiting. Unlike a deadline
// it can be moved, and stopped while the waiting is our own.
type watchdog struct {
	timer  *time.Timer
	cancel context.CancelCauseFunc
}

// newWatchdog returns a context that ends with errSilent when an armed watchdog
// runs out.
func newWatchdog(ctx context.Context) (context.Context, *watchdog) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(time.Hour, func() { cancel(errSilent) })
	timer.Stop()
	return ctx, &watchdog{timer, cancel}
}

func (w *watchdog) arm(patience time.Duration) { w.timer.Reset(patience) }

func (w *watchdog) disarm() { w.timer.Stop() }

func (w *watchdog) release() {
	w.disarm()
	w.cancel(nil)
}
