package watch

import (
	"context"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// One sweep lets no more watches than this come to rest, so that its write is short.
const maxNewlyResting = 1000

// quiet says that a watch of this revision has nothing to report up to a cursor.
type quiet struct {
	id       string
	revision int64
	until    note.Cursor
}

// sweep moves the checkpoints of all idle watches with one write, of the mark.
// Without it each would need a write of its own or, after a restart, would read
// the log from its last fire on.
func (t *term) sweep(ctx context.Context) error {
	head := t.hub.Head().Position
	idle := map[*runner]*quiet{}
	for _, r := range t.runners {
		e := r.evaluator
		if q := e.quiet.Load(); q != nil && q.until.Position < head {
			e.task.run()
		}
		if q := e.quiet.Load(); q != nil {
			idle[r] = q
		}
	}
	if len(idle) == 0 || t.mark == head {
		return nil
	}
	var rested []*runner
	var mark note.Cursor
	err := t.write(ctx, func(tx *store.Tx) error {
		stored, err := tx.WatchMark()
		if err != nil {
			return err
		}
		if stored.Term != t.id {
			return errDeposed
		}
		for r, q := range idle {
			// One that is behind the mark does not rest yet, and must first catch up.
			if q.until.Position < stored.Position {
				continue
			}
			if mark.Position == 0 || q.until.Position < mark.Position {
				mark = q.until
			}
			if r.restingRevision != q.revision && len(rested) < maxNewlyResting {
				if err := tx.RestWatch(q.id, q.revision); err != nil {
					return err
				}
				rested = append(rested, r)
			}
		}
		if mark.Position == 0 {
			return nil
		}
		return tx.MoveWatchMark(mark)
	})
	if err != nil {
		return err
	}
	for _, r := range rested {
		r.restingRevision = idle[r].revision
	}
	if len(rested) < maxNewlyResting {
		t.mark = mark.Position
	}
	return nil
}
