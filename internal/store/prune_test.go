package store_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/store/pgtest"
	"github.com/notewire/notewire/internal/store/storetest"
	"github.com/notewire/notewire/note"
)

// age makes every log row so far older.
func age(t *testing.T, db *store.Store, by time.Duration) {
	t.Helper()
	run(t, db, fmt.Sprint("UPDATE log SET at = at - ", by.Microseconds()))
}

// prunedTo prunes what is older than an hour, and returns the log's first position.
func prunedTo(t *testing.T, db *store.Store) int64 {
	t.Helper()
	_, err := db.Prune(t.Context(), time.Hour)
	check(t, err)
	oldest, err := db.Reader(t.Context()).Oldest()
	check(t, err)
	return oldest
}

func hideNote(t *testing.T, db *store.Store, path string) {
	t.Helper()
	check(t, db.Write(t.Context(), func(tx *store.Tx) error {
		occupant, err := tx.Occupant(path)
		if err == nil {
			_, err = tx.Hide(occupant.Entry)
		}
		return err
	}))
}

func TestAVersionIsPrunedOnlyOnceWhatReplacedItIsOld(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db *store.Store) {
		for _, content := range []string{"untouched", "edited-1", "edited-2", "gone-1", "gone-2", "hidden-late", "revived-1", "rehidden-1"} {
			name, _, _ := strings.Cut(content, "-")
			put(t, db, name, content)
		}
		for _, name := range []string{"gone", "revived", "rehidden"} {
			hideNote(t, db, name)
		}
		const lastOld = 1 + 8 + 3
		age(t, db, 2*time.Hour)
		for _, name := range []string{"edited", "revived", "rehidden"} {
			put(t, db, name, name+"-new")
		}
		hideNote(t, db, "hidden")
		hideNote(t, db, "rehidden")

		want := func(oldest int64, texts ...string) {
			t.Helper()
			if got := prunedTo(t, db); got != oldest {
				t.Errorf("the log starts at %d, want %d", got, oldest)
			}
			var got []string
			for version := range int64(lastOld + 6) {
				content, err := db.Reader(t.Context()).Content(version)
				if check(t, err); content != "" {
					got = append(got, content)
				}
			}
			if !slices.Equal(got, texts) {
				t.Errorf("the versions are %q, want %q", got, texts)
			}
		}
		want(lastOld, "untouched", "edited-2", "hidden-late", "revived-1", "rehidden-1", "edited-new", "revived-new", "rehidden-new")
		age(t, db, 2*time.Hour)
		want(lastOld+5, "untouched", "edited-new", "revived-new")

		if occupant, err := db.Reader(t.Context()).Occupant("gone"); err != nil || occupant.Entry != nil {
			t.Errorf("the title and path of a pruned note are still stored: %+v, %v", occupant.Entry, err)
		}
		if put(t, db, "gone", "anew"); contentOf(t, db, "gone") != "anew" {
			t.Error("a pruned note's path cannot be used again")
		}
	})
}

func TestPruningGoesOnPastOneTransactionAndStopsAtAWatch(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db *store.Store) {
		watch := &store.Watch{ID: "w", Name: "w", Status: note.WatchActive, Checkpoint: note.Cursor{Position: 550, Tag: 1}.String()}
		check(t, db.Write(t.Context(), func(tx *store.Tx) error {
			for range 600 {
				if _, err := tx.Touch("anything"); err != nil {
					return err
				}
			}
			return tx.AddWatch(watch)
		}))
		if oldest := prunedTo(t, db); oldest != 1 {
			t.Errorf("a young log starts at %d", oldest)
		}
		age(t, db, 2*time.Hour)
		if oldest := prunedTo(t, db); oldest != 550 {
			t.Errorf("the log starts at %d, and a watch stands at 550", oldest)
		}
		check(t, db.Write(t.Context(), func(tx *store.Tx) error { return tx.DeleteWatch("w") }))
		if oldest := prunedTo(t, db); oldest != 601 {
			t.Errorf("the log starts at %d, want only its head", oldest)
		}
	})
}

func TestNodesGetAMinuteToReadARow(t *testing.T) {
	t.Parallel()
	db := storetest.Postgres(t, pgtest.New(t).URL)
	put(t, db, "a.md", "1")
	age(t, db, 2*time.Minute)
	put(t, db, "a.md", "2")
	if rows, err := db.Prune(t.Context(), time.Nanosecond); rows != 1 || err != nil {
		t.Errorf("%d rows were pruned (%v), want only the first", rows, err)
	}
}
