package store

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/notewire/notewire/note"
)

const catchUpRows = 1000

// follower gets every committed log row once, in order, whoever wrote it.
type follower struct {
	mu      sync.Mutex
	at      note.Cursor
	deliver func([]note.Row)
	// lost is set for good once the log no longer goes on from at.
	lost   error
	failed chan error

	// next is the round that has not begun, and turn is held by the one that has.
	next atomic.Pointer[round]
	turn sync.Mutex
}

// round is one read of the log, on behalf of all who asked before it began.
type round struct {
	done chan struct{}
	err  error
}

// Follow gives start the log's last row and every live note. It then hands all
// later rows to the function that start returns, which must not block or use
// the store. A Store has one follower.
func (s *Store) Follow(ctx context.Context, start func(last note.Row, live []*note.Entry) func([]note.Row)) error {
	f := &s.follower
	f.mu.Lock()
	defer f.mu.Unlock()
	var last note.Row
	var live []*note.Entry
	err := s.snapshot(ctx, func(r Reader) (err error) {
		if last, err = lastRow(r); err == nil {
			live, err = r.liveNotes()
		}
		return err
	})
	if err == nil {
		f.at, f.deliver = last.Cursor(), start(last, live)
	}
	return err
}

// Failed gets an error if the log stops being the one that the follower has
// read, as after a restore. Whatever was built from it is then wrong, so writes,
// CatchUp and Refresh fail from then on, and the process should end.
func (s *Store) Failed() <-chan error { return s.follower.failed }

// CatchUp returns once the follower has every row that is committed now.
// Concurrent calls share a query, but never one that began before the call.
func (s *Store) CatchUp(ctx context.Context) error {
	f := &s.follower
	mine := &round{done: make(chan struct{})}
	for !f.next.CompareAndSwap(nil, mine) {
		if shared := f.next.Load(); shared != nil {
			select {
			case <-shared.done:
				return shared.err
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
	f.turn.Lock()
	defer f.turn.Unlock()
	defer close(mine.done)
	f.next.Store(nil)
	_, mine.err = f.catchUp(s.Reader(context.WithoutCancel(ctx)))
	return mine.err
}

// Refresh is CatchUp where other nodes write too, and free elsewhere. A request
// calls it first, and so sees every write and revocation acknowledged before.
func (s *Store) Refresh(ctx context.Context) error {
	if !s.dialect.shared() {
		return nil
	}
	return s.CatchUp(ctx)
}

// place returns the last row delivered, which is zero before Follow.
func (f *follower) place() (note.Cursor, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.deliver == nil {
		return note.Cursor{}, nil
	}
	return f.at, f.lost
}

// catchUp delivers the rows that r sees, and returns the last one's place.
func (f *follower) catchUp(r Reader) (note.Cursor, error) {
	for {
		at, err := f.place()
		if err != nil {
			return at, err
		}
		if at.Position == 0 {
			return head(r)
		}
		// The row at is read again, since its tag shows that this is still the same log.
		rows, err := r.Log(at.Position, at.Position+catchUpRows)
		if err != nil {
			return at, err
		}
		if len(rows) == 0 || rows[0].Cursor() != at && rows[0].Position != at.Position+1 {
			return at, f.lose(at)
		}
		f.accept(rows)
		if last := rows[len(rows)-1].Cursor(); last.Position < at.Position+catchUpRows {
			return last, nil
		}
	}
}

func (f *follower) lose(at note.Cursor) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.lost == nil {
		cause := fmt.Errorf("the database's log no longer has row %d as this node read it: the database was restored, lost commits "+
			"in a fail-over, or was pruned while this node was cut off; start this node again", at.Position)
		f.lost = outdated(cause)
		f.failed <- cause
	}
	return f.lost
}

// committed takes the rows of this node's own commit. It reads the log only if
// rows from elsewhere lie before them.
func (f *follower) committed(s *Store, rows []note.Row) {
	if len(rows) == 0 || f.accept(rows) {
		return
	}
	if _, err := f.catchUp(s.Reader(context.Background())); err != nil {
		slog.Warn("could not read the log after a commit", "error", err)
	}
}

// accept delivers those of the rows that are new. It reports false if others must come first.
func (f *follower) accept(rows []note.Row) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.deliver == nil || f.lost != nil {
		return true
	}
	known := f.at.Position + 1 - rows[0].Position
	if known >= 0 && known < int64(len(rows)) {
		f.deliver(rows[known:])
		f.at = rows[len(rows)-1].Cursor()
	}
	return known >= 0
}
