package store_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/store/storetest"
	"github.com/notewire/notewire/note"
)

// patience is used up only by a fault, never by a busy machine.
const patience = 45 * time.Second

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func receive[T any](t *testing.T, what string, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatalf("gave up waiting for %s", what)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// save is the write that creates or replaces a note.
func save(path, content string) func(*store.Tx) error {
	return func(tx *store.Tx) error {
		former, err := tx.Occupant(path)
		if err == nil {
			_, err = tx.Save(former, &note.Entry{State: note.State{Path: path}, Hash: note.Hash(content), Size: len(content)}, content)
		}
		return err
	}
}

func put(t *testing.T, db *store.Store, path, content string) {
	t.Helper()
	check(t, db.Write(t.Context(), save(path, content)))
}

func run(t *testing.T, db *store.Store, statement string) {
	t.Helper()
	check(t, db.Write(t.Context(), func(tx *store.Tx) error { return tx.Exec(statement) }))
}

// contentOf returns a note's text, or "absent".
func contentOf(t *testing.T, db *store.Store, path string) string {
	t.Helper()
	occupant, err := db.Reader(t.Context()).Occupant(path)
	if check(t, err); occupant.Live() == nil {
		return "absent"
	}
	content, err := db.Reader(t.Context()).Content(occupant.Version)
	check(t, err)
	return content
}

// later runs a write in the background.
func later(t *testing.T, db *store.Store, work func(*store.Tx) error) <-chan error {
	result := make(chan error, 1)
	go func() { result <- db.Write(t.Context(), work) }()
	return result
}

// hold runs a write and keeps it from its commit until release, which returns its result.
func hold(t *testing.T, db *store.Store, work func(*store.Tx) error) (release func() error) {
	t.Helper()
	held, released := make(chan struct{}), make(chan struct{})
	result := later(t, db, func(tx *store.Tx) error {
		err := work(tx)
		if err == nil {
			_, err = tx.Oldest() // A read sends what the write has queued.
		}
		close(held)
		<-released
		return err
	})
	release = sync.OnceValue(func() error {
		close(released)
		return <-result
	})
	t.Cleanup(func() { _ = release() })
	receive(t, "the write to begin", held)
	return release
}

// witness is a follower that fails the test on a gap or a repeat.
type witness struct {
	mu   sync.Mutex
	at   int64
	seen []string
}

func follow(t *testing.T, db *store.Store) *witness {
	t.Helper()
	w := &witness{}
	check(t, db.Follow(t.Context(), func(head note.Row, live []*note.Entry) func([]note.Row) {
		w.at = head.Position
		for _, entry := range live {
			w.seen = append(w.seen, entry.Path)
		}
		return func(rows []note.Row) {
			w.mu.Lock()
			defer w.mu.Unlock()
			for _, row := range rows {
				if w.at++; row.Position != w.at {
					t.Errorf("the follower got row %d, want %d", row.Position, w.at)
				}
				if row.After != nil {
					row.Subject = row.After.Path
				}
				w.seen = append(w.seen, row.Subject)
			}
		}
	}))
	return w
}

// names returns the path or subject of each row so far.
func (w *witness) names() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.seen)
}

func (w *witness) has(name string) bool { return slices.Contains(w.names(), name) }

func (w *witness) want(t *testing.T, names ...string) {
	t.Helper()
	if got := w.names(); !slices.Equal(got, names) {
		t.Fatalf("the follower has %q, want %q", got, names)
	}
}

func TestContentAndEntriesComeBackAsGiven(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db *store.Store) {
		for i, content := range []string{"", `\x41 \\ ? $1 '`, "a\x00b\r\n", "庭 🌱"} {
			path := fmt.Sprintf("ü/'?%d.md", i)
			if put(t, db, path, content); contentOf(t, db, path) != content {
				t.Errorf("%q came back as %q", content, contentOf(t, db, path))
			}
		}
		entry := &note.Entry{State: note.State{Path: "a.md", Type: "task", Subgraphs: []string{"x", "y"}, Terms: []note.Term{1, 1 << 62}}, Title: "庭"}
		check(t, db.Write(t.Context(), func(tx *store.Tx) error {
			_, err := tx.Save(store.Occupant{}, entry, "")
			return err
		}))
		rows, err := db.Reader(t.Context()).Log(entry.Version, entry.Version)
		if check(t, err); fmt.Sprint(*rows[0].After) != fmt.Sprint(*entry) {
			t.Errorf("the log has %v, want %v", *rows[0].After, *entry)
		}
	})
}

func TestLookingUpTextThatNoDatabaseHoldsFindsNothing(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db *store.Store) {
		for _, id := range []string{"a\x00", "\xff"} {
			check(t, db.Write(t.Context(), func(tx *store.Tx) error {
				if found, err := tx.Credential(id); found != nil {
					return errors.New("found a credential")
				} else if err != nil {
					return err
				}
				return tx.MarkSeen(id)
			}))
		}
	})
}

func TestFollowingBeginsWithoutAGapAmidWrites(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db *store.Store) {
		var results []<-chan error
		for i := range 200 {
			results = append(results, later(t, db, save(fmt.Sprint(i), "")))
		}
		check(t, <-results[0])
		w := follow(t, db)
		for _, result := range results[1:] {
			check(t, <-result)
		}
		if names := w.names(); len(names) != 200 || len(slices.Compact(slices.Sorted(slices.Values(names)))) != 200 {
			t.Errorf("the follower has %q, want each of 200 notes once", names)
		}
	})
}
