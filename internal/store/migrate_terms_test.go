package store_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/store/pgtest"
	"github.com/notewire/notewire/internal/store/storetest"
	"github.com/notewire/notewire/note"
)

func TestFormat6GivesAQueryWatchTheTermsBeforeItsUnreadRows(t *testing.T) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "notewire.db")
		upgradeToFormat6(t, func() *store.Store {
			db, err := store.OpenSQLite(t.Context(), file)
			check(t, err)
			t.Cleanup(func() { check(t, db.Close()) })
			return db
		})
	})
	t.Run("postgres", func(t *testing.T) {
		url := pgtest.New(t).URL
		upgradeToFormat6(t, func() *store.Store { return storetest.Postgres(t, url) })
	})
}

func upgradeToFormat6(t *testing.T, open func() *store.Store) {
	db := open()
	rank := func(path string, rank int) {
		content := fmt.Sprintf("---\nrank: %d\n---\n", rank)
		document := note.Parse(path, content)
		check(t, db.Write(t.Context(), func(tx *store.Tx) error {
			former, err := tx.Occupant(path)
			if err == nil {
				_, err = tx.Save(former, &note.Entry{State: note.State{Path: path, Terms: document.Terms()}}, content)
			}
			return err
		}))
	}
	for i, path := range []string{"edited", "hidden", "revived", "edited"} {
		rank(path, i)
	}
	w := &store.Watch{ID: "query", Status: note.WatchActive}
	check(t, db.Write(t.Context(), func(tx *store.Tx) error {
		w.Checkpoint = tx.Head().String()
		return tx.AddWatch(w)
	}))
	// The rows that wrote those versions are pruned, except for the last.
	age(t, db, 2*time.Hour)
	checkpoint := prunedTo(t, db)
	hideNote(t, db, "hidden")
	hideNote(t, db, "revived")
	for i, path := range []string{"edited", "revived", "revived", "new"} {
		rank(path, 10+i)
	}
	befores := func() (states []string) {
		rows, err := db.Reader(t.Context()).Log(checkpoint+1, checkpoint+100)
		check(t, err)
		for _, row := range rows {
			if row.Before != nil && len(row.Before.Terms) > 0 {
				states = append(states, fmt.Sprint(*row.Before))
			}
		}
		return states
	}
	want := befores()
	for _, backToFormat5 := range []string{
		"ALTER TABLE log DROP COLUMN before_terms",
		"DROP TABLE mutes",
		"CREATE TABLE watch_results (watch_id TEXT PRIMARY KEY)",
		"INSERT INTO watch_results VALUES ('query')",
		"DELETE FROM goose_db_version WHERE version_id = 6",
	} {
		run(t, db, backToFormat5)
	}
	db = open()
	if got := befores(); checkpoint != 5 || len(want) != 4 || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("after the row %d, got %q, want %q", checkpoint, got, want)
	}
}
