package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Pragmas stand in the address, so that every pooled connection gets them.
const (
	sqlitePragmas = "?_pragma=busy_timeout(10000)&_pragma=temp_store(memory)"
	writerPragmas = "&_pragma=journal_mode(wal)&_pragma=synchronous(full)&_pragma=fullfsync(on)" +
		"&_pragma=cache_size(-16384)&_pragma=wal_autocheckpoint(4000)&_pragma=journal_size_limit(67108864)"
	readerPragmas = "&_pragma=query_only(on)&_pragma=cache_size(-4096)"
)

// OpenSQLite opens the database in a file, and creates it if need be.
func OpenSQLite(ctx context.Context, file string) (*Store, error) {
	address, err := sqliteAddress(file)
	if err != nil {
		return nil, err
	}
	// SQLite would create it readable by all, and gives its other files this one's mode.
	if created, err := os.OpenFile(file, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = created.Close()
	}
	// As SQLite's own Linux builds do. It is as durable, and only leaves out file times.
	_, _ = sqlite.Fdatasync(true) // Systems without it keep fsync.
	writer, err := sql.Open("sqlite", address+sqlitePragmas+writerPragmas)
	if err != nil {
		return nil, err
	}
	writer.SetMaxOpenConns(1)
	readers, err := sql.Open("sqlite", address+sqlitePragmas+readerPragmas)
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	poolSize := min(max(4, runtime.GOMAXPROCS(0)), 16)
	readers.SetMaxOpenConns(poolSize)
	readers.SetMaxIdleConns(poolSize)
	s := newStore(sqliteDialect{}, readers, writer)
	if err := s.start(ctx); err != nil {
		return nil, fmt.Errorf("open %s: %w", file, withOpeningAdvice(err))
	}
	return s, nil
}

// withOpeningAdvice adds what to do about the mistakes that a restore invites.
func withOpeningAdvice(err error) error {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY:
		return fmt.Errorf("%w; check that the hub's user has permission to read and write this file and its folder", err)
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return fmt.Errorf("%w; the file is damaged, cut short or no database, so restore a backup into a new folder", err)
	}
	return err
}

// sqliteAddress returns a file's URI, in which no character of its name has a meaning.
func sqliteAddress(file string) (string, error) {
	absolute, err := filepath.Abs(file)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}
	return address.String(), err
}

type sqliteDialect struct{}

func (sqliteDialect) schema() schemaWords {
	return schemaWords{goose: goose.DialectSQLite3, Key: "INTEGER PRIMARY KEY", Text: "TEXT", Bytes: "BLOB"}
}

func (sqliteDialect) prepare(ctx context.Context, on connection, query string) (statement, error) {
	return on.PrepareContext(ctx, query)
}

func (sqliteDialect) begin() []string  { return []string{"BEGIN IMMEDIATE"} }
func (sqliteDialect) snapshot() string { return "BEGIN" }
func (sqliteDialect) shared() bool     { return false }

// bound drops cancellation. Every statement is short, and one that is never
// interrupted cannot leave its connection in a bad state.
func (sqliteDialect) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithoutCancel(ctx), func() {}
}

func (sqliteDialect) explain(err error) error {
	if sqliteCode(err) == sqlite3.SQLITE_FULL {
		return diskFull(err)
	}
	return unavailable(err)
}

func (sqliteDialect) refused(err error) bool { return sqliteCode(err) == sqlite3.SQLITE_FULL }

// sqliteCode returns an error's primary result code, or 0.
func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}
