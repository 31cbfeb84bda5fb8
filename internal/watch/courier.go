package watch

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

const (
	// The waits double from the first to the longest. All of them make about a day.
	firstRetry   = 5 * time.Second
	longestRetry = time.Hour
	maxAttempts  = 34

	callsPerWebhook = 8
	maxSkippedFires = 5
	keptFires       = 100
)

// courier delivers one watch's fires, in order.
type courier struct {
	*term
	watchID, webhook string
	evaluator        *task
	troubled         bool
}

func (c *courier) step(ctx context.Context) time.Time {
	// Each webhook has its own turns, so one that hangs holds up no other. So do the inboxes.
	line, _ := c.lines.LoadOrStore(c.webhook, make(turns, callsPerWebhook))
	for {
		var next time.Time
		more := false
		err := line.(turns).take(ctx, func() (err error) {
			next, more, err = c.deliverNext(ctx)
			return err
		})
		if err != nil && !c.troubled && ctx.Err() == nil {
			slog.Warn("a watch cannot deliver for now", "watch", c.watchID, "error", err)
		}
		if c.troubled = err != nil; c.troubled {
			return time.Now().Add(troublePause)
		}
		if !more {
			return next
		}
	}
}

// deliverNext makes one attempt at the oldest pending fire, or says when one is due.
func (c *courier) deliverNext(ctx context.Context) (next time.Time, attempted bool, err error) {
	f, err := c.store.Reader(ctx).NextFire(c.watchID)
	if err != nil || f == nil {
		return next, false, err
	}
	if time.Now().Before(f.NextAttemptAt) {
		return f.NextAttemptAt, false, nil
	}
	// The access that is checked must have every revocation that another node acknowledged.
	if err := c.store.Refresh(ctx); err != nil {
		return next, false, err
	}
	w, err := c.store.Reader(ctx).Watch(c.watchID)
	if err != nil || w == nil || w.Status != note.WatchActive {
		return next, false, err
	}
	err = c.attempt(ctx, w, f)
	if reason := whyHopeless(w, err); reason != "" {
		err = c.write(ctx, func(tx *store.Tx) error { return suspend(tx, w.ID, reason) })
	}
	c.evaluator.wake()
	return next, true, err
}

func (c *courier) attempt(ctx context.Context, w *store.Watch, f *store.Fire) error {
	parts := map[string]store.Report{}
	var skipped []string
	for _, recipient := range recipients(w) {
		part, whyNot, err := c.partFor(ctx, recipient, w, f)
		if err != nil {
			return err
		}
		if whyNot == "" {
			parts[recipient.ID] = part
		} else {
			skipped = append(skipped, whyNot)
		}
	}
	f.Status, f.Reason, f.NextAttemptAt = note.FireDelivered, strings.Join(skipped, "; "), time.Time{}
	if len(parts) == 0 {
		f.Status = note.FireSkipped
	} else if w.Webhook != "" {
		if err := c.callWebhook(ctx, w, f, parts[w.Owner.ID]); err != nil {
			return err
		}
		clear(parts)
	}
	// The receiver has been called, so a shutdown must not lose the outcome.
	if err := c.write(context.WithoutCancel(ctx), func(tx *store.Tx) error { return record(tx, w, f, parts) }); err != nil {
		return err
	}
	c.count(w, f)
	return nil
}

// callWebhook puts the outcome of one call into f.
func (c *courier) callWebhook(ctx context.Context, w *store.Watch, f *store.Fire, part store.Report) error {
	hook, err := findWebhook(c.store.Reader(ctx), w.Webhook)
	if err != nil {
		return err
	}
	f.Attempts++
	refusal := c.post(ctx, hook, f.ID, fireMessage(w, f, part))
	switch {
	case refusal == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case f.Attempts >= maxAttempts || errors.Is(refusal, errGone):
		f.Status = note.FireFailed
	default:
		f.Status, f.NextAttemptAt = note.FirePending, time.Now().Add(retryAfter(f.Attempts))
	}
	f.Reason = refusal.Error()
	return nil
}

// retryAfter varies by a tenth, so that watches that failed together do not return together.
func retryAfter(attempts int) time.Duration {
	wait := min(firstRetry<<min(attempts-1, 20), longestRetry)
	return wait - wait/10 + rand.N(wait/5)
}

// record stores an attempt's outcome with all that follows from it.
func record(tx *store.Tx, w *store.Watch, f *store.Fire, inboxes map[string]store.Report) error {
	if wasPending, err := tx.UpdateFire(f); err != nil || !wasPending || f.Status == note.FirePending {
		return err
	}
	for recipient, part := range inboxes {
		if err := tx.AddToInbox(recipient, f, part); err != nil {
			return err
		}
	}
	if err := tx.PruneFires(w.ID, keptFires); err != nil {
		return err
	}
	if f.Status == note.FireFailed {
		return suspend(tx, w.ID, fmt.Sprintf("the webhook %s failed, last at attempt %d: %s", w.Webhook, f.Attempts, f.Reason))
	}
	skipped := 0
	if f.Status == note.FireSkipped {
		skipped = w.Skipped + 1
	}
	if skipped == w.Skipped {
		return nil
	}
	if err := tx.SetSkipped(w.ID, skipped); err != nil || skipped < maxSkippedFires {
		return err
	}
	return suspend(tx, w.ID, fmt.Sprintf("%d fires in a row reached nobody: %s", skipped, f.Reason))
}

// count also logs, though only a fire's first failure and its last.
func (c *courier) count(w *store.Watch, f *store.Fire) {
	switch f.Status {
	case note.FireDelivered:
		c.delivered.Add(1)
	case note.FireSkipped:
		c.skipped.Add(1)
	case note.FirePending:
		c.retried.Add(1)
		if f.Attempts == 1 {
			slog.Warn("a webhook failed, and will be called again", "webhook", w.Webhook, "watch", w.ID, "fire", f.ID, "reason", f.Reason)
		}
	case note.FireFailed:
		c.failed.Add(1)
		slog.Warn("a webhook failed for good, so its watch is suspended", "webhook", w.Webhook, "watch", w.ID, "fire", f.ID, "reason", f.Reason)
	}
}
