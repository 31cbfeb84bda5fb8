package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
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
	if !tx.guarded {
		tx.guarded = true
		if _, err := tx.run("SAVEPOINT write"); err != nil {
			return 0, err
		}
	}
	return tx.run(query, args...)
}

// do is exec for callers that need no count.
func (tx *Tx) do(query string, args ...any) error {
	_, err := tx.exec(query, args...)
	return err
}

func (tx *Tx) run(query string, args ...any) (int64, error) {
	ctx, cancel := tx.store.dialect.bound(tx.ctx)
	defer cancel()
	statement, err := tx.statement(ctx, query)
	if err != nil {
		return 0, tx.fail(err)
	}
	result, err := statement.ExecContext(ctx, args...)
	if err != nil {
		return 0, tx.fail(err)
	}
	changed, err := result.RowsAffected()
	return changed, tx.fail(err)
}

// script runs statements that cannot be prepared.
func (tx *Tx) script(statements string) error {
	ctx, cancel := tx.store.dialect.bound(tx.ctx)
	defer cancel()
	tx.store.statements.Add(1)
	_, err := tx.conn.ExecContext(ctx, statements)
	return tx.fail(err)
}

// writeConn is the writer's connection, with its prepared statements.
type writeConn struct {
	*sql.Conn
	dialect  dialect
	prepared map[string]*sql.Stmt
	// failure is the first database error. The connection is not used after it.
	failure error
}

func (c *writeConn) statement(ctx context.Context, query string) (*sql.Stmt, error) {
	if known := c.prepared[query]; known != nil {
		return known, nil
	}
	statement, err := c.PrepareContext(ctx, c.dialect.rebind(query))
	if err == nil {
		c.prepared[query] = statement
	}
	return statement, err
}

// discard closes the connection for good, which rolls back whatever is open.
func (c *writeConn) discard() {
	_ = c.Raw(func(any) error { return driver.ErrBadConn })
}
