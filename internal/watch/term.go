package watch

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

const (
	sweepInterval = 10 * time.Second
	// After trouble with the database, work goes on this much later.
	troublePause = 5 * time.Second
	// However many watches are due, so few at a time read the log or stand in the
	// writer's queue, where they are ahead of users' writes.
	concurrentReads  = 2
	concurrentWrites = 8
)

var errDeposed = errors.New("another node has started to evaluate watches")

// term is one node's spell of running the watches.
type term struct {
	*Service
	id            string
	reads, writes turns
	tasks         sync.WaitGroup

	// These belong to the goroutine of run. seen is the last entry of the watches'
	// log that runners reflects, and mark the position of the stored mark.
	runners    map[string]*runner
	owners     map[string]*auth.Session
	seen, mark int64

	// lines holds each webhook's turns, by label.
	lines sync.Map
}

// runner is one active watch at work.
type runner struct {
	evaluator *evaluator
	cancel    context.CancelFunc
	// restingRevision is the revision at which the watch is known to rest.
	restingRevision int64
}

// stop ends both tasks, and does not wait for a step that is under way.
func (r *runner) stop() {
	r.cancel()
	r.evaluator.task.run()
	r.evaluator.courier.run()
}

// lead runs term after term until ctx ends.
func (s *Service) lead(ctx context.Context) {
	for ctx.Err() == nil {
		t := &term{
			Service: s, id: rand.Text(), reads: make(turns, concurrentReads), writes: make(turns, concurrentWrites),
			runners: map[string]*runner{}, owners: map[string]*auth.Session{},
		}
		if err := t.run(ctx); ctx.Err() == nil {
			slog.Warn("watches start again shortly", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(troublePause):
		}
	}
}

func (t *term) run(ctx context.Context) error {
	defer func() {
		for _, r := range t.runners {
			r.stop()
		}
		t.tasks.Wait()
	}()
	changed := make(chan struct{}, 1)
	defer t.hub.OnSubject(store.WatchesSubject, func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	})()
	if err := t.begin(ctx); err != nil {
		return err
	}
	sweeps := time.NewTicker(sweepInterval)
	defer sweeps.Stop()
	for behind := false; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
			behind = true
		case <-sweeps.C:
			if err := t.sweep(ctx); errors.Is(err, errDeposed) {
				return err
			} else if err != nil && ctx.Err() == nil {
				slog.Warn("could not move the checkpoint of idle watches", "error", err)
			}
		}
		if behind {
			err := t.catchUp(ctx)
			if behind = err != nil; behind && ctx.Err() == nil {
				slog.Warn("could not read what was done to watches", "error", err)
			}
		}
	}
}

// write is Store.Write, in turn.
func (t *term) write(ctx context.Context, work func(*store.Tx) error) error {
	return t.writes.take(ctx, func() error { return t.store.Write(ctx, work) })
}

// begin takes over the mark, and then starts every active watch.
func (t *term) begin(ctx context.Context) error {
	err := t.write(ctx, func(tx *store.Tx) error {
		t.seen = tx.Head().Position
		if err := tx.ForgetDeletedWatches(0, t.seen); err != nil {
			return err
		}
		return tx.StartWatchTerm(t.id)
	})
	if err != nil {
		return err
	}
	watches, err := t.store.Reader(ctx).Watches()
	if err != nil {
		return err
	}
	for _, w := range watches {
		t.start(ctx, w)
	}
	pending, err := t.store.Reader(ctx).WatchesWithPendingFires()
	for _, id := range pending {
		if r := t.runners[id]; r != nil {
			r.evaluator.courier.wake()
		}
	}
	return err
}

// start runs a watch, if it is active.
func (t *term) start(ctx context.Context, w *store.Watch) *runner {
	if w == nil || w.Status != note.WatchActive {
		return nil
	}
	if t.owners[w.Owner.ID] == nil {
		t.owners[w.Owner.ID] = t.auth.ActFor(w.Owner.ID)
	}
	ctx, cancel := context.WithCancel(ctx)
	e := &evaluator{term: t, watch: w, owner: t.owners[w.Owner.ID], remote: w.Kb != "", savedAt: time.Now()}
	r := &runner{evaluator: e, cancel: cancel}
	if w.Resting {
		r.restingRevision = w.Revision
	}
	e.publish()
	c := &courier{term: t, watchID: w.ID, webhook: w.Webhook}
	t.tasks.Add(2)
	e.courier = &task{ctx: ctx, step: c.step, end: t.tasks.Done}
	e.task = &task{ctx: ctx, step: e.step, end: func() {
		e.unfollow()
		t.tasks.Done()
	}}
	c.evaluator = e.task
	t.runners[w.ID] = r
	e.task.wake()
	return r
}

// catchUp starts and stops runners as the watches' log says.
func (t *term) catchUp(ctx context.Context) error {
	entries, err := t.store.Reader(ctx).WatchLogAfter(t.seen)
	if err != nil {
		return err
	}
	first, deleted := t.seen, false
	for _, entry := range entries {
		w, err := t.store.Reader(ctx).Watch(entry.WatchID)
		if err != nil {
			return err
		}
		if r := t.runners[entry.WatchID]; r != nil {
			r.stop()
			delete(t.runners, entry.WatchID)
		}
		if r := t.start(ctx, w); r != nil && w.Revision > 1 {
			r.evaluator.courier.wake()
		}
		t.seen, deleted = entry.Position, deleted || entry.Action == note.ActionDeleted
	}
	if !deleted {
		return nil
	}
	return t.write(ctx, func(tx *store.Tx) error { return tx.ForgetDeletedWatches(first, t.seen) })
}
