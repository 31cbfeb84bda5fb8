package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3"
)

// derived reports whether a table is left out of a copy, because each database
// builds its own. Every other table must have the same columns in both.
func derived(table string) bool {
	return table == goose.DefaultTablename || strings.HasPrefix(table, "index_")
}

var errNotEmpty = errors.New("the PostgreSQL database is not empty; create a new one, and start no node on it before the copy")

// CopyTo copies the whole hub from SQLite into an empty PostgreSQL database, in one
// transaction. Nothing else may write to s meanwhile. progress is told of each row.
func (s *Store) CopyTo(ctx context.Context, address string, progress func(table string, rows int64)) (err error) {
	target, err := connectPostgres(ctx, address)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, target.Close()) }()
	// This comes first so that nothing is added to someone else's database.
	if err := checkEmpty(target.Reader(ctx)); err != nil {
		return err
	}
	if err := target.migrate(ctx); err != nil {
		return err
	}
	tables, err := copiedTables(s.Reader(ctx), target.Reader(ctx))
	if err != nil {
		return err
	}
	tx := &Tx{Reader: target.Reader(ctx)}
	if err := tx.hold(target.writer); err != nil {
		return err
	}
	defer tx.conn.discard()
	if err := tx.open(); err != nil {
		return err
	}
	if tx.Head().Position > 0 {
		return errNotEmpty
	}
	if _, err := tx.run("SET LOCAL statement_timeout = 0"); err != nil {
		return err
	}
	for _, table := range tables {
		err := tx.conn.Raw(func(raw any) error {
			return s.copyTable(ctx, raw.(*pipelinedConn).Conn.Conn(), table, func(rows int64) { progress(table, rows) })
		})
		if err != nil {
			return fmt.Errorf("copy the table %s: %w", table, err)
		}
	}
	return tx.commit()
}

func tablesOf(r Reader) ([]string, error) {
	if r.store.dialect.shared() {
		return all(r, scanValue[string], `SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY tablename COLLATE "C"`)
	}
	return all(r, scanValue[string], "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY name")
}

// checkEmpty also passes a database with the bare tables that a failed copy leaves.
func checkEmpty(r Reader) error {
	tables, err := tablesOf(r)
	if err != nil || len(tables) == 0 {
		return err
	}
	if !slices.Contains(tables, "log") || !slices.Contains(tables, goose.DefaultTablename) {
		return errNotEmpty
	}
	if last, err := head(r); err != nil || last.Position == 0 {
		return err
	}
	return errNotEmpty
}

func copiedTables(from, to Reader) ([]string, error) {
	have, err := tablesOf(from)
	if err != nil {
		return nil, err
	}
	want, err := tablesOf(to)
	if err != nil {
		return nil, err
	}
	if have, want = slices.DeleteFunc(have, derived), slices.DeleteFunc(want, derived); !slices.Equal(have, want) {
		return nil, fmt.Errorf("SQLite has the tables %v and PostgreSQL has %v, so a copy would not be whole", have, want)
	}
	return have, nil
}

func (s *Store) copyTable(ctx context.Context, target *pgx.Conn, table string, progress func(rows int64)) error {
	name := pgx.Identifier{table}
	// A migration may have put rows there, which the source has too.
	if _, err := target.Exec(ctx, "TRUNCATE "+name.Sanitize()); err != nil {
		return err
	}
	rows, err := s.readers.QueryContext(ctx, "SELECT * FROM "+name.Sanitize())
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	var count int64
	_, err = target.CopyFrom(ctx, name, columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		count++
		progress(count)
		return scanAny(rows, len(columns))
	}))
	if err == nil {
		_, err = target.Exec(ctx, "ANALYZE "+name.Sanitize())
	}
	return err
}

func scanAny(rows *sql.Rows, columns int) ([]any, error) {
	values, targets := make([]any, columns), make([]any, columns)
	for i := range values {
		targets[i] = &values[i]
	}
	err := rows.Scan(targets...)
	for i, value := range values {
		// SQLite's driver gives an empty BLOB as a nil slice, which pgx takes for NULL.
		if blob, ok := value.([]byte); ok && blob == nil {
			values[i] = []byte{}
		}
	}
	return postgresValues(values), err
}
