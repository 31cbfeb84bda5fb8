package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"
)

// Reader runs queries, on the pool or, as part of a Tx, inside a write.
type Reader struct {
	store *Store
	ctx   context.Context
	// conn is nil on the pool.
	conn *heldConn
}

// Reader returns a Reader that sees what is committed.
func (s *Store) Reader(ctx context.Context) Reader { return Reader{store: s, ctx: ctx} }

// snapshot runs read on the database as it is at one moment, and holds up no writer.
func (s *Store) snapshot(ctx context.Context, read func(Reader) error) error {
	r := s.Reader(ctx)
	if err := r.hold(s.readers); err != nil {
		return err
	}
	defer r.conn.discard()
	if _, err := r.run(s.dialect.snapshot()); err != nil {
		return err
	}
	return read(r)
}

// statement returns a query's prepared form. Queries are constants, so their
// number is bounded.
func (r Reader) statement(ctx context.Context, query string) (statement, error) {
	r.store.statements.Add(1)
	if r.conn != nil {
		return r.conn.statement(ctx, query)
	}
	if known, ok := r.store.prepared.Load(query); ok {
		return known.(statement), nil
	}
	prepared, err := r.store.dialect.prepare(ctx, r.store.readers, query)
	if err != nil {
		return nil, err
	}
	if known, raced := r.store.prepared.LoadOrStore(query, prepared); raced {
		return known.(statement), prepared.Close()
	}
	return prepared, nil
}

// fail explains a database error. Inside a write it also dooms the transaction.
func (r Reader) fail(err error) error {
	if err == nil {
		return nil
	}
	err = r.store.dialect.explain(err)
	if r.conn != nil && r.conn.failure == nil {
		r.conn.failure = err
	}
	return err
}

// each calls visit on every row of a query. visit must run no query itself.
func (r Reader) each(visit func(*sql.Rows) error, query string, args ...any) error {
	ctx, cancel := r.store.dialect.bound(r.ctx)
	defer cancel()
	statement, err := r.statement(ctx, query)
	if err != nil {
		return r.fail(err)
	}
	rows, err := statement.QueryContext(ctx, args...)
	if err != nil {
		return r.fail(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return r.fail(err)
		}
	}
	return r.fail(rows.Err())
}

// Versions are asked for a fixed number at a time, so that one statement serves.
const versionsPerQuery = 32

var amongVersions = "version IN (?" + strings.Repeat(", ?", versionsPerQuery-1) + ")"

// eachOfVersions is each for a query whose only arguments are those of amongVersions.
func (r Reader) eachOfVersions(visit func(*sql.Rows) error, query string, versions []int64) error {
	args := make([]any, versionsPerQuery)
	for chunk := range slices.Chunk(versions, versionsPerQuery) {
		for i := range args {
			args[i] = chunk[min(i, len(chunk)-1)]
		}
		if err := r.each(visit, query, args...); err != nil {
			return err
		}
	}
	return nil
}

// run returns how many rows a statement changed.
func (r Reader) run(query string, args ...any) (int64, error) {
	ctx, cancel := r.store.dialect.bound(r.ctx)
	defer cancel()
	statement, err := r.statement(ctx, query)
	if err != nil {
		return 0, r.fail(err)
	}
	result, err := statement.ExecContext(ctx, args...)
	if err != nil {
		return 0, r.fail(err)
	}
	changed, err := result.RowsAffected()
	return changed, r.fail(err)
}

// all returns every row of a query.
func all[T any](r Reader, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	var found []T
	err := r.each(func(rows *sql.Rows) error {
		item, err := scan(rows)
		found = append(found, item)
		return err
	}, query, args...)
	return found, err
}

// one returns the only row of a query, or the zero value if it has none.
func one[T any](r Reader, scan func(*sql.Rows) (T, error), query string, args ...any) (item T, err error) {
	err = r.each(func(rows *sql.Rows) (err error) {
		item, err = scan(rows)
		return err
	}, query, args...)
	return item, err
}

// scanValue reads a row of one column.
func scanValue[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

// micros is a time's stored form, in which 0 is "never".
func micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

func fromMicros(n int64) time.Time {
	if n == 0 {
		return time.Time{}
	}
	return time.UnixMicro(n).UTC()
}

// flag is a boolean's stored form.
func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
