package store

import (
	"context"
	"log/slog"
	"sync"

	"github.com/notewire/notewire/note"
)

const catchUpRows = 1000

// follower gets every committed log row once, in order, whoever wrote it.
type follower struct {
	mu      sync.Mutex
	at      int64
	deliver func([]note.Row)
}

// Follow gives start the log's head and every live note. It then hands all
// later rows to the function that start returns, which must not block or use
// the store. A Store has one follower.
func (s *Store) Follow(ctx context.Context, start func(head note.Cursor, live []*note.Entry) func([]note.Row)) error {
	// Inside a write, the head and the notes are of one moment.
	return s.Write(ctx, func(tx *Tx) error {
		live, err := tx.liveNotes()
		if err != nil {
			return err
		}
		s.follower.mu.Lock()
		defer s.follower.mu.Unlock()
		s.follower.at, s.follower.deliver = tx.Head().Position, start(tx.Head(), live)
		return nil
	})
}

// CatchUp returns once the follower has every row that is committed now.
func (s *Store) CatchUp(ctx context.Context) error {
	s.follower.mu.Lock()
	defer s.follower.mu.Unlock()
	return s.follower.catchUp(s.Reader(ctx))
}

// Refresh is CatchUp where other nodes write too, and free elsewhere. A request
// calls it first, and so sees every write and revocation acknowledged before.
func (s *Store) Refresh(ctx context.Context) error {
	if !s.dialect.shared() {
		return nil
	}
	return s.CatchUp(ctx)
}

func (f *follower) catchUp(r Reader) error {
	for f.deliver != nil {
		rows, err := r.Log(f.at+1, f.at+catchUpRows)
		if err != nil {
			return err
		}
		if f.accept(rows); len(rows) < catchUpRows {
			break
		}
	}
	return nil
}

// committed takes the rows of this node's own commit. It reads the log only if
// rows from elsewhere lie before them.
func (f *follower) committed(s *Store, rows []note.Row) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.deliver == nil || len(rows) == 0 {
		return
	}
	if rows[0].Position > f.at+1 {
		if err := f.catchUp(s.Reader(context.Background())); err != nil {
			slog.Warn("could not read the log after a commit", "error", err)
		}
		return
	}
	f.accept(rows[min(f.at+1-rows[0].Position, int64(len(rows))):])
}

func (f *follower) accept(rows []note.Row) {
	if len(rows) > 0 {
		f.deliver(rows)
		f.at = rows[len(rows)-1].Position
	}
}
