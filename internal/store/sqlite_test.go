package store_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/store/storetest"
	"github.com/notewire/notewire/note"
)

func openFile(t *testing.T, file string) *store.Store {
	t.Helper()
	db, err := store.OpenSQLite(t.Context(), file)
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	return db
}

func TestEveryConnectionHasItsPragmas(t *testing.T) {
	t.Parallel()
	db := storetest.SQLite(t)
	readers, _ := db.Pools()
	for range readers.Stats().MaxOpenConnections {
		conn, err := readers.Conn(t.Context())
		check(t, err)
		t.Cleanup(func() { check(t, conn.Close()) })
		var got string
		err = conn.QueryRowContext(t.Context(), `SELECT timeout || ' ' || query_only || ' ' || journal_mode
			FROM pragma_busy_timeout, pragma_query_only, pragma_journal_mode`).Scan(&got)
		if check(t, err); got != "10000 1 wal" {
			t.Errorf("a reader has the settings %q", got)
		}
	}
	// The writer's connection is replaced after an error.
	_ = db.Write(t.Context(), func(tx *store.Tx) error { return tx.Exec("no SQL") })
	check(t, db.Write(t.Context(), func(tx *store.Tx) error {
		err := tx.Exec(`INSERT INTO settings SELECT 'pragmas', timeout || ' ' || synchronous FROM pragma_busy_timeout, pragma_synchronous`)
		if got, _ := tx.Setting("pragmas"); got != "10000 2" {
			t.Errorf("the writer has the settings %q", got)
		}
		return err
	}))
}

func TestBackupsAmidManyWritersAreWholeAndFailNoWrite(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "odd ?#%41 name")
	check(t, os.Mkdir(dir, 0o700))
	file := filepath.Join(dir, "db")
	db := openFile(t, file)
	put(t, db, "first", "x")
	var writers sync.WaitGroup
	for writer := range 32 {
		writers.Go(func() {
			for i := range 10 {
				if err := db.Write(t.Context(), save(fmt.Sprint(writer, "/", i), "x")); err != nil {
					t.Error(err)
				}
			}
		})
	}
	defer writers.Wait()
	for i := range 3 {
		backup := filepath.Join(dir, fmt.Sprint("backup", i))
		check(t, store.Backup(t.Context(), file, backup))
		restored := openFile(t, backup)
		w := follow(t, restored)
		if last := w.names()[len(w.names())-1]; int64(len(w.names())) != w.at-1 || contentOf(t, restored, last) != "x" {
			t.Errorf("a backup has %d notes, and a log up to %d", len(w.names()), w.at)
		}
	}
}

func TestABackupWaitsForNoWriterAndLeavesNothingIfItFails(t *testing.T) {
	t.Parallel()
	file, dir := filepath.Join(t.TempDir(), "db"), t.TempDir()
	db := openFile(t, file)
	put(t, db, "committed", "x")
	hold(t, db, save("under way", "x"))

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, err := range []error{store.Backup(cancelled, file, dir+"/a"), store.Backup(t.Context(), dir+"/missing", dir+"/a")} {
		if left, _ := os.ReadDir(dir); err == nil || len(left) > 0 {
			t.Fatalf("a backup returned %v, and left %v", err, left)
		}
	}
	check(t, store.Backup(t.Context(), file, dir+"/a"))
	follow(t, openFile(t, dir+"/a")).want(t, "committed")
}

func TestAFullDatabaseRefusesWritesAndRecovers(t *testing.T) {
	t.Parallel()
	db := storetest.SQLite(t)
	w, big := follow(t, db), strings.Repeat("x", 1<<20)
	put(t, db, "before", "x")
	// SQLite reports this limit as it does a full disk. It goes with the connection that fails.
	run(t, db, "PRAGMA max_page_count = 1")
	if err := db.Write(t.Context(), save("big", big)); note.CodeOf(err) != note.DiskFull {
		t.Fatalf("the write returned %v", err)
	}
	if contentOf(t, db, "before") != "x" || contentOf(t, db, "big") != "absent" {
		t.Error("the refused write changed something")
	}
	put(t, db, "after", big)
	w.want(t, "before", "after")
}
