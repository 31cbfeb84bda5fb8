package hubtest

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/notewire/notewire/internal/datadir"
	"github.com/notewire/notewire/internal/store/pgtest"
)

// storage is where one hub keeps its data. Nothing else here knows the database.
type storage struct {
	dir string
	// postgres is nil on SQLite.
	postgres *pgtest.Database
}

// OnPostgres reports whether Start puts hubs on PostgreSQL, which
// NOTEWIRE_TEST_DB=postgres asks for.
func OnPostgres(t testing.TB) bool {
	t.Helper()
	kind := os.Getenv("NOTEWIRE_TEST_DB")
	if !slices.Contains([]string{"", "sqlite", "postgres"}, kind) {
		t.Fatalf("NOTEWIRE_TEST_DB is %q; set it to sqlite or postgres", kind)
	}
	return kind == "postgres"
}

// NeedsSQLite skips a test of the database's files in the run on PostgreSQL.
func NeedsSQLite(t testing.TB) {
	t.Helper()
	if OnPostgres(t) {
		t.Skip("this test is about SQLite, and runs without NOTEWIRE_TEST_DB")
	}
}

func newStorage(t testing.TB, dir string) storage {
	t.Helper()
	if OnPostgres(t) {
		return storage{dir: dir, postgres: pgtest.New(t)}
	}
	return storage{dir: dir}
}

// MoveTo has the hub's next start use a PostgreSQL database.
func (h *Hub) MoveTo(database *pgtest.Database) { h.storage.postgres = database }

func (s storage) flags() []string {
	if s.postgres != nil {
		return []string{"--data", s.dir, "--db", s.postgres.URL}
	}
	return []string{"--data", s.dir}
}

// StartNode runs one more node on the database at a URL, whatever NOTEWIRE_TEST_DB says.
// Its key is the one given or, for the node that founds the hub, the one it wrote.
func StartNode(t testing.TB, url, key string, flags ...string) *Hub {
	t.Helper()
	h := &Hub{Data: filepath.Join(t.TempDir(), "data"), Key: key, Flags: flags, owner: t}
	h.storage = storage{dir: h.Data, postgres: &pgtest.Database{URL: url}}
	h.URL = h.serve(t, anyPort)
	if key == "" {
		var err error
		if h.Key, err = datadir.Dir(h.Data).Key(); err != nil {
			t.Fatal(err)
		}
	}
	h.Admin = h.As(h.Key)
	return h
}

// StartNodes runs a new hub of several nodes on PostgreSQL.
func StartNodes(t testing.TB, database *pgtest.Database, count int, flags ...string) []*Hub {
	t.Helper()
	nodes := []*Hub{StartNode(t, database.URL, "", flags...)}
	for len(nodes) < count {
		nodes = append(nodes, StartNode(t, database.URL, nodes[0].Key, flags...))
	}
	return nodes
}

// Backup stops the hub, copies its files or dumps its database, and starts it
// again. The function that it returns puts the copy back in the same way.
func (h *Hub) Backup(t testing.TB) (restore func()) {
	t.Helper()
	h.Stop(t)
	putBack := h.storage.save(t)
	h.Restart(t)
	return func() {
		h.Stop(t)
		putBack()
		h.Restart(t)
	}
}

func (s storage) save(t testing.TB) (putBack func()) {
	t.Helper()
	if s.postgres != nil {
		dump := s.postgres.Dump(t)
		return func() { s.postgres.Restore(t, dump) }
	}
	replace := func(to, from string) {
		if err := os.RemoveAll(to); err != nil {
			t.Fatal(err)
		}
		if err := os.CopyFS(to, os.DirFS(from)); err != nil {
			t.Fatal(err)
		}
	}
	backup := filepath.Join(t.TempDir(), "backup")
	replace(backup, s.dir)
	return func() { replace(s.dir, backup) }
}

// StorageFlags returns the flags by which a serve of the test's own finds this hub's data.
func (h *Hub) StorageFlags() []string { return h.storage.flags() }
