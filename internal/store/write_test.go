package store_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/store/pgtest"
	"github.com/notewire/notewire/internal/store/storetest"
	"github.com/notewire/notewire/note"
)

// race runs count writes at once, again and again, until a round satisfies done.
// Which writes share a commit depends on timing. bases tells: it is equal for those that did.
func race(t *testing.T, db *store.Store, count int, work func(tx *store.Tx, round, i int) error, done func(round int, bases []int64, results []error) bool) {
	t.Helper()
	round := 0
	eventually(t, "writes share a commit", func() bool {
		round++
		bases, results := make([]int64, count), make([]error, count)
		var writers sync.WaitGroup
		for i := range count {
			writers.Go(func() {
				results[i] = db.Write(t.Context(), func(tx *store.Tx) error {
					bases[i] = tx.Base()
					return work(tx, round, i)
				})
			})
		}
		writers.Wait()
		return done(round, bases, results)
	})
}

func TestWritesShareACommitAndFailAlone(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db *store.Store) {
		w, refusal := follow(t, db), errors.New("refused")
		path := func(round, i int) string { return fmt.Sprintf("%d/%d", round, i) }
		race(t, db, 4, func(tx *store.Tx, round, i int) error {
			if err := errors.Join(save(path(round, i), "first")(tx), save(path(round, i), "second")(tx)); err != nil {
				return err
			}
			switch i {
			case 1:
				return refusal
			case 2:
				panic("a fault")
			}
			return nil
		}, func(round int, bases []int64, results []error) bool {
			if results[0] != nil || !errors.Is(results[1], refusal) || !strings.Contains(fmt.Sprint(results[2]), "a fault") || results[3] != nil {
				t.Fatalf("the writes returned %v", results)
			}
			for i, want := range []string{"second", "absent", "absent", "second"} {
				if got := contentOf(t, db, path(round, i)); got != want || w.has(path(round, i)) != (want != "absent") {
					t.Fatalf("write %d left %q, want %q; the follower has %q", i, got, want, w.names())
				}
			}
			// Two writes that succeed at one base are in one transaction.
			return bases[0] == bases[3] && bases[0] == bases[1] && bases[0] == bases[2]
		})
	})
}

func TestADatabaseErrorAcknowledgesNoneOfItsCommit(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db *store.Store) {
		w := follow(t, db)
		race(t, db, 3, func(tx *store.Tx, round, i int) error {
			if i == 1 {
				return tx.Exec("INSERT INTO settings (name, value) VALUES ('a', NULL)")
			}
			return save(fmt.Sprint(round, "/", i), "kept")(tx)
		}, func(round int, _ []int64, results []error) bool {
			for i, err := range results {
				path := fmt.Sprint(round, "/", i)
				if kept := contentOf(t, db, path) == "kept"; kept != (err == nil) || kept != w.has(path) || !kept && note.CodeOf(err) != note.Unavailable {
					t.Fatalf("write %d returned %v; kept: %t, followed: %t", i, err, kept, w.has(path))
				}
			}
			return results[0] != nil || results[2] != nil
		})
		put(t, db, "afterwards", "")
	})
}

func TestAWriteRunsAfterEveryEarlierChangeOfAccess(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db *store.Store) {
		w, touched := follow(t, db), 0
		race(t, db, 50, func(tx *store.Tx, _, _ int) error {
			if followed := len(w.names()); followed != touched {
				return fmt.Errorf("the follower has %d of %d changes", followed, touched)
			}
			touched++
			_, err := tx.Touch("user:ada")
			return err
		}, func(_ int, _ []int64, results []error) bool {
			check(t, errors.Join(results...))
			return true
		})
	})
}

func TestCancelledCallsLeaveTheDatabaseUsable(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db *store.Store) {
		w := follow(t, db)
		var callers sync.WaitGroup
		for caller := range uint64(8) {
			callers.Go(func() {
				random := rand.New(rand.NewPCG(1, caller))
				for i := range 250 {
					ctx, cancel := context.WithTimeout(t.Context(), time.Duration(random.IntN(3000))*time.Microsecond)
					path := fmt.Sprint(caller, "/", i)
					var err error
					if i%2 == 0 {
						_, err = db.Reader(ctx).Log(1, 20)
					} else if err = db.Write(ctx, save(path, "")); w.has(path) != (err == nil) {
						t.Errorf("a write returned %v, but followed is %t", err, w.has(path))
					}
					if cancel(); err != nil && !errors.Is(err, context.DeadlineExceeded) {
						t.Errorf("a cancelled call returned %v", err)
					}
				}
			})
		}
		callers.Wait()
		put(t, db, "afterwards", "x")
		readers, _ := db.Pools()
		if got := contentOf(t, db, "afterwards"); got != "x" {
			t.Errorf("a later read gives %q", got)
		}
		eventually(t, "no connection is left in use", func() bool { return readers.Stats().InUse == 0 })
		if strings.HasSuffix(t.Name(), "sqlite") {
			var busy, frames, moved int
			if check(t, readers.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &moved)); busy != 0 || frames != 0 {
				t.Errorf("a checkpoint is busy (%d), or leaves %d frames", busy, frames)
			}
		}
	})
}

func TestADatabaseFromANewerReleaseIsRefused(t *testing.T) {
	t.Parallel()
	refuses := func(t *testing.T, open func(context.Context, string) (*store.Store, error), address string) {
		db, err := open(t.Context(), address)
		check(t, err)
		run(t, db, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)")
		check(t, db.Close())
		if _, err := open(t.Context(), address); !strings.Contains(fmt.Sprint(err), "newer release") {
			t.Errorf("opening it returns %v", err)
		}
	}
	t.Run("sqlite", func(t *testing.T) { refuses(t, store.OpenSQLite, filepath.Join(t.TempDir(), "db")) })
	t.Run("postgres", func(t *testing.T) { refuses(t, store.OpenPostgres, pgtest.New(t).URL) })
}
