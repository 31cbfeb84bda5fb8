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

	"github.com/notewire/notewire/note"
)

// Pragmas stand in the address, so that every pooled connection gets them.
const (
	sqlitePragmas = "_pragma=busy_timeout(10000)&_pragma=temp_store(memory)"
	writerPragmas = "&_pragma=journal_mode(wal)&_pragma=synchronous(full)&_pragma=fullfsync(on)" +
		"&_pragma=cache_size(-16384)&_pragma=wal_autocheckpoint(4000)&_pragma=journal_size_limit(67108864)"
	readerPragmas = "&_pragma=query_only(on)&_pragma=cache_size(-4096)"
)

// OpenSQLite opens the database in a file, and creates it if need be.
func OpenSQLite(ctx context.Context, file string) (*Store, error) {
	absolute, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	// SQLite would create it readable by all, and gives its other files this one's mode.
	if created, err := os.OpenFile(absolute, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = created.Close()
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: sqlitePragmas}
	writer, err := sql.Open("sqlite", address.String()+writerPragmas)
	if err != nil {
		return nil, err
	}
	writer.SetMaxOpenConns(1)
	readers, err := sql.Open("sqlite", address.String()+readerPragmas)
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	poolSize := min(max(4, runtime.GOMAXPROCS(0)), 16)
	readers.SetMaxOpenConns(poolSize)
	readers.SetMaxIdleConns(poolSize)
	s, err := open(ctx, sqliteDialect{}, readers, writer)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", file, err)
	}
	return s, nil
}

type sqliteDialect struct{}

func (sqliteDialect) schema() schemaWords {
	return schemaWords{goose: goose.DialectSQLite3, Key: "INTEGER PRIMARY KEY", Text: "TEXT", Bytes: "BLOB"}
}

func (sqliteDialect) rebind(query string) string { return query }
func (sqliteDialect) begin() string              { return "BEGIN IMMEDIATE" }
func (sqliteDialect) commit(int64) string        { return "COMMIT" }
func (sqliteDialect) shared() bool               { return false }

// bound drops cancellation. Every statement is short, and one that is never
// interrupted cannot leave its connection in a bad state.
func (sqliteDialect) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithoutCancel(ctx), func() {}
}

func (sqliteDialect) explain(err error) error {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok && failure.Code()&0xff == sqlite3.SQLITE_FULL {
		return diskFull(err)
	}
	return unavailable(err)
}

func diskFull(cause error) error {
	return errors.Join(note.Errorf(note.DiskFull, "the hub's disk is full, so nothing was written; free some space and try again"), cause)
}

func unavailable(cause error) error {
	return errors.Join(note.Errorf(note.Unavailable, "the hub's database did not answer; try again shortly"), cause)
}
