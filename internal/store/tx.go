package store

import (
	"context"
	"time"

	"github.com/notewire/notewire/note"
)

// Tx is one write's part of a transaction. Its reads see its own writes.
type Tx struct {
	Reader
	now time.Time
	// base is the head that the transaction began at, and rows what it appended.
	base note.Cursor
	rows []note.Row
	// guarded is set once the present write has a savepoint to go back to.
	guarded bool
}

// Now returns the time that the write is recorded at.
func (tx *Tx) Now() time.Time { return tx.now }

// Head returns the place after the newest log row.
func (tx *Tx) Head() note.Cursor {
	if len(tx.rows) == 0 {
		return tx.base
	}
	return tx.rows[len(tx.rows)-1].Cursor()
}

// exec runs a statement that changes data, and returns how many rows it changed.
func (tx *Tx) exec(query string, args ...any) (int64, error) {
	if err := tx.guard(); err != nil {
		return 0, err
	}
	return tx.run(query, args...)
}

// do is exec for callers that need no count. It saves PostgreSQL a round trip.
func (tx *Tx) do(query string, args ...any) error {
	if err := tx.guard(); err != nil {
		return err
	}
	return tx.post(query, args...)
}

func (tx *Tx) guard() error {
	if tx.guarded {
		return nil
	}
	tx.guarded = true
	return tx.post("SAVEPOINT write")
}

// post runs a statement now or, on PostgreSQL, together with the next one whose
// answer is needed. Its failure ends the transaction either way.
func (tx *Tx) post(query string, args ...any) error {
	if !tx.store.dialect.shared() {
		_, err := tx.run(query, args...)
		return err
	}
	tx.store.statements.Add(1)
	return tx.pipelined(func(ctx context.Context, conn *pipelinedConn) error { return conn.post(ctx, query, args) })
}

func (tx *Tx) pipelined(use func(context.Context, *pipelinedConn) error) error {
	ctx, cancel := tx.store.dialect.bound(tx.ctx)
	defer cancel()
	return tx.fail(tx.conn.Raw(func(raw any) error { return use(ctx, raw.(*pipelinedConn)) }))
}

// open begins the transaction, and finds the log's head.
func (tx *Tx) open() (err error) {
	for _, statement := range tx.store.dialect.begin() {
		if err := tx.post(statement); err != nil {
			return err
		}
	}
	if tx.store.dialect.shared() {
		// The writes must be judged by every revocation that precedes them in the log.
		tx.base, err = tx.store.follower.catchUp(tx.Reader)
	} else {
		tx.base, err = head(tx.Reader)
	}
	return err
}

// commit ends the transaction, and tells the other nodes of its rows.
func (tx *Tx) commit() (err error) {
	if tx.store.cluster != nil && len(tx.rows) > 0 {
		if err := tx.store.cluster.announce(tx); err != nil {
			return err
		}
	}
	if err = tx.post("COMMIT"); err == nil && tx.store.dialect.shared() {
		err = tx.pipelined(func(ctx context.Context, conn *pipelinedConn) error { return conn.flush(ctx) })
	}
	if err != nil && !tx.store.dialect.refused(err) {
		return inDoubt(err)
	}
	return err
}
