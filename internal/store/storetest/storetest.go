// Package storetest runs a test on SQLite and on PostgreSQL.
package storetest

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/store/pgtest"
)

// Each runs test as a subtest on a new store of each kind.
func Each(t *testing.T, test func(t *testing.T, db *store.Store)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t, pgtest.New(t).URL)) })
}

// SQLite opens a new store, which is closed at the end of the test.
func SQLite(t testing.TB) *store.Store {
	t.Helper()
	return open(t, store.OpenSQLite, filepath.Join(t.TempDir(), "notewire.db"))
}

// Postgres opens one more node on a database. It is closed at the end of the test.
func Postgres(t testing.TB, url string) *store.Store {
	t.Helper()
	return open(t, store.OpenPostgres, url)
}

func open(t testing.TB, opener func(context.Context, string) (*store.Store, error), address string) *store.Store {
	t.Helper()
	db, err := opener(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}
