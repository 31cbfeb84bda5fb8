package watch

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

const (
	// While this many fires wait for a receiver, the window stays open.
	maxPendingFires = 20
	// The mark is of no use to a kb's watch, which saves its own place this often.
	remoteSaveInterval = 10 * time.Minute
)

var errOutdated = errors.New("the watch has changed since it was read")

// evaluator turns one watch's feed into fires. It listens until a change opens a
// window, sleeps until that is due, and then reads the window from the log.
type evaluator struct {
	*term
	task, courier *task
	owner         *auth.Session
	remote        bool
	// quiet is for the sweep. It is nil while a window is open, and for a kb.
	quiet atomic.Pointer[quiet]

	// watch is as stored, except that its checkpoint runs ahead while nothing happens.
	watch    *store.Watch
	follower hub.Feed
	where    note.Where
	// unsaved is set while the checkpoint is ahead of the one stored at savedAt.
	unsaved bool
	savedAt time.Time
	// troubled is set after a failed step, when the stored watch may be another.
	troubled bool
}

func (e *evaluator) step(ctx context.Context) time.Time {
	next, err := e.advance(ctx)
	if err == nil || ctx.Err() != nil {
		e.troubled = false
		return next
	}
	// A follower may have passed the page that was not dealt with. One whose kb is
	// down has not, and knows when to try again.
	if note.CodeOf(err) != note.KbUnavailable {
		e.unfollow()
	}
	if reason := whyHopeless(e.watch, err); reason != "" {
		err = e.write(ctx, func(tx *store.Tx) error { return suspend(tx, e.watch.ID, reason) })
	}
	if err != nil && !e.troubled && !errors.Is(err, errOutdated) {
		slog.Warn("a watch cannot go on for now", "watch", e.watch.ID, "error", err)
	}
	e.troubled = true
	return time.Now().Add(troublePause)
}

// whyHopeless gives the reason to suspend a watch, if waiting cannot help it.
func whyHopeless(w *store.Watch, err error) string {
	coded, ok := errors.AsType[*note.Error](err)
	switch {
	case !ok || coded.Code.Retryable() || coded.Code == note.Internal || coded.Code == note.KbInvalid:
		return ""
	case isGone(err):
		return "its owner " + w.Owner.Name + " no longer exists"
	}
	return coded.Message
}

func (e *evaluator) advance(ctx context.Context) (next time.Time, err error) {
	if e.troubled {
		if err := e.reload(ctx); err != nil {
			return next, err
		}
	}
	for e.watch.Status == note.WatchActive {
		if e.watch.DueAt.IsZero() {
			if err := e.listen(ctx); err != nil || e.watch.DueAt.IsZero() {
				return next, err
			}
		}
		if time.Now().Before(e.watch.DueAt) {
			return e.watch.DueAt, nil
		}
		// The courier wakes this task after each fire.
		if pending, err := e.store.Reader(ctx).PendingFires(e.watch.ID); err != nil || pending >= maxPendingFires {
			return next, err
		}
		if err := e.fire(ctx); err != nil {
			return next, err
		}
	}
	return next, nil
}

// reload takes up the stored watch, if that is not the one held.
func (e *evaluator) reload(ctx context.Context) error {
	stored, err := e.store.Reader(ctx).Watch(e.watch.ID)
	switch {
	case err != nil:
		return err
	case stored == nil:
		return errOutdated
	case stored.Revision != e.watch.Revision:
		e.unfollow()
		e.watch = stored
		e.publish()
		e.courier.wake()
	}
	return nil
}

// read takes a turn, except to wait for a kb, which must hold up no other watch.
func (e *evaluator) read(ctx context.Context, work func() error) error {
	if e.remote {
		return work()
	}
	return e.reads.take(ctx, work)
}

// listen reads to the head, unless a page on the way opens a window.
func (e *evaluator) listen(ctx context.Context) (err error) {
	if e.follower == nil {
		if e.where, err = note.CompileWhere(e.watch.Where, e.hub.Limits()); err != nil {
			return err
		}
		opened, err := e.follow(ctx, e.owner, e.watch, e.task.wake)
		if err != nil {
			return err
		}
		e.follower = opened
	}
	for page := (note.Page{HasMore: true}); page.HasMore; {
		if err := e.read(ctx, func() error { return e.follower.Next(ctx, &page) }); err != nil {
			return err
		}
		if page.Reset || slices.ContainsFunc(page.Changes, e.mayFire) {
			e.unfollow()
			return e.save(ctx, e.watch.Checkpoint, dueAt(e.watch, time.Now()), nil)
		}
		e.unsaved = e.unsaved || page.NextCursor != e.watch.Checkpoint
		e.watch.Checkpoint = page.NextCursor
		e.publish()
	}
	if e.remote && e.unsaved && time.Since(e.savedAt) >= remoteSaveInterval {
		return e.save(ctx, e.watch.Checkpoint, time.Time{}, nil)
	}
	return nil
}

// mayFire reports whether a change is reason to open a window. A query watch's
// events are known only at the window's end: an update can be a note that joins.
func (e *evaluator) mayFire(change note.Change) bool {
	if isQuery(e.watch) {
		return e.where.Concerns(change)
	}
	return wants(e.watch, change)
}

// fire closes the window. If nothing is left of it, only the checkpoint moves.
func (e *evaluator) fire(ctx context.Context) error {
	w, g := e.watch, e.newGatherer(e.watch)
	var win window
	err := e.read(ctx, func() (err error) {
		win, err = e.readWindow(ctx, e.owner, w, func(change note.Change) error { return g.add(ctx, change) })
		return err
	})
	if err != nil {
		return err
	}
	if g.report.Reset = win.reset; len(g.report.Changes) == 0 && !win.reset {
		return e.save(ctx, win.end, time.Time{}, nil)
	}
	defer e.courier.wake()
	return e.save(ctx, win.end, time.Time{}, &store.Fire{ID: fireID(w, win.end), WatchID: w.ID, Number: w.Revision, Report: g.report})
}

// save stores the watch's next revision and its fire, if it has one, or neither.
func (e *evaluator) save(ctx context.Context, checkpoint string, due time.Time, f *store.Fire) error {
	next := *e.watch
	next.Checkpoint, next.DueAt = checkpoint, due
	err := e.write(ctx, func(tx *store.Tx) error {
		current, err := tx.AdvanceWatch(&next)
		switch {
		case err != nil:
			return err
		case !current:
			return errOutdated
		case f == nil:
			return nil
		}
		return tx.AddFire(f)
	})
	if err == nil {
		e.watch, e.unsaved, e.savedAt = &next, false, time.Now()
		e.publish()
	}
	return err
}

func (e *evaluator) publish() {
	w := e.watch
	if e.remote || w.Status != note.WatchActive || !w.DueAt.IsZero() {
		e.quiet.Store(nil)
		return
	}
	until, _ := note.ParseCursor(w.Checkpoint) // It came from the feed.
	e.quiet.Store(&quiet{id: w.ID, revision: w.Revision, until: until})
}

func (e *evaluator) unfollow() {
	if e.follower != nil {
		e.follower.Close()
		e.follower = nil
	}
}
