package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
)

// connection is a pool, or one connection out of it.
type connection interface {
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// statement is a query that is ready to run.
type statement interface {
	QueryContext(ctx context.Context, args ...any) (*sql.Rows, error)
	ExecContext(ctx context.Context, args ...any) (sql.Result, error)
	Close() error
}

// heldConn is a connection that is kept for transactions, with its statements.
type heldConn struct {
	*sql.Conn
	dialect  dialect
	prepared map[string]statement
	// failure is the first database error. The connection is not used after it.
	failure error
}

// hold makes the reader use one connection of a pool.
func (r *Reader) hold(pool *sql.DB) error {
	ctx, cancel := r.store.dialect.bound(r.ctx)
	defer cancel()
	conn, err := pool.Conn(ctx)
	if err != nil {
		return r.fail(err)
	}
	r.conn = &heldConn{Conn: conn, dialect: r.store.dialect, prepared: map[string]statement{}}
	return nil
}

func (c *heldConn) statement(ctx context.Context, query string) (statement, error) {
	if known := c.prepared[query]; known != nil {
		return known, nil
	}
	prepared, err := c.dialect.prepare(ctx, c.Conn, query)
	if err == nil {
		c.prepared[query] = prepared
	}
	return prepared, err
}

// discard closes the connection for good, which rolls back whatever is open.
func (c *heldConn) discard() {
	// SQLite keeps a connection open, and its locks, for as long as it has statements.
	for _, prepared := range c.prepared {
		_ = prepared.Close()
	}
	_ = c.Raw(func(any) error { return driver.ErrBadConn })
}
