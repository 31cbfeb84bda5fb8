package store

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/notewire/notewire/note"
)

// A transaction takes no more writes once it is this old, so that the first of
// them is not kept waiting.
const longestBatch = 10 * time.Millisecond

type job struct {
	work func(*Tx) error
	err  error
	done chan struct{}
}

// Write runs work in a transaction, and returns once that is on disk and the
// follower has its log rows. If work fails, nothing of it is kept. ctx can end
// the wait for a turn, but not a write that has begun. work holds up all other
// writes, so it should be quick, and must not call Write.
func (s *Store) Write(ctx context.Context, work func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	j := &job{work: work, done: make(chan struct{})}
	select {
	case s.jobs <- j:
		<-j.done
		return j.err
	case <-ctx.Done():
		return ctx.Err()
	case <-s.closing:
		return note.Errorf(note.Unavailable, "the hub is shutting down; try again shortly")
	}
}

func (s *Store) writeLoop() {
	var conn *heldConn
	for {
		select {
		case first := <-s.jobs:
			conn = s.writeBatch(conn, first)
		case <-s.closing:
			if conn != nil {
				conn.discard()
			}
			return
		}
	}
}

// writeBatch commits first and the jobs that queue up behind it. It returns the
// connection to use next.
func (s *Store) writeBatch(conn *heldConn, first *job) *heldConn {
	batch, started := []*job{first}, time.Now()
	tx, err := s.begin(conn)
	if err == nil {
		batch, err = s.fill(tx, first)
	}
	if err == nil {
		err = tx.commit()
	}
	if err == nil {
		if observe := s.onCommit.Load(); observe != nil && len(tx.rows) > 0 {
			(*observe)(time.Since(started))
		}
		s.follower.committed(s, tx.rows)
	} else if tx.conn != nil {
		tx.conn.discard()
		tx.conn = nil
	}
	for _, j := range batch {
		if err != nil {
			j.err = err
		}
		close(j.done)
	}
	return tx.conn
}

// begin opens a transaction. A connection that died while idle is replaced.
func (s *Store) begin(conn *heldConn) (*Tx, error) {
	tx := &Tx{Reader: Reader{store: s, ctx: context.Background(), conn: conn}}
	if conn == nil {
		if err := tx.hold(s.writer); err != nil {
			return tx, err
		}
	}
	err := tx.open()
	if conn != nil && conn.failure != nil {
		conn.discard()
		return s.begin(nil)
	}
	return tx, err
}

func (s *Store) fill(tx *Tx, next *job) (batch []*job, err error) {
	started := time.Now()
	for next != nil {
		batch = append(batch, next)
		before := len(tx.rows)
		if next.err = tx.attempt(next.work); tx.conn.failure != nil {
			return batch, tx.conn.failure
		}
		next = nil
		// A change of access ends the batch, since the follower must have it before the next write runs.
		if time.Since(started) < longestBatch && !slices.ContainsFunc(tx.rows[before:], hasSubject) {
			next = s.queued()
		}
	}
	return batch, nil
}

func hasSubject(row note.Row) bool { return row.Subject != "" }

// queued returns a waiting job, or nil. It yields once first, so that requests
// that are about to queue share this commit.
func (s *Store) queued() *job {
	for range 2 {
		select {
		case j := <-s.jobs:
			return j
		default:
			runtime.Gosched()
		}
	}
	return nil
}

// attempt runs one write, and undoes it if it fails.
func (tx *Tx) attempt(work func(*Tx) error) (err error) {
	kept := len(tx.rows)
	tx.now, tx.guarded = time.Now().UTC().Truncate(time.Microsecond), false
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
		if !tx.guarded || tx.conn.failure != nil {
			return
		}
		if err != nil {
			tx.rows = tx.rows[:kept]
			if undoErr := tx.post("ROLLBACK TO write"); undoErr != nil {
				err = errors.Join(err, undoErr)
				return
			}
		}
		_ = tx.post("RELEASE write") // A failure shows in conn.failure.
	}()
	return work(tx)
}
