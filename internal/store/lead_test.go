package store_test

import (
	"context"
	"slices"
	"sync"
	"testing"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/store/pgtest"
	"github.com/notewire/notewire/internal/store/storetest"
)

// leaders records who is working, and fails the test if two nodes are.
type leaders struct {
	mu      sync.Mutex
	working []string
}

// enter runs two pieces of work for a node, until stop.
func (l *leaders) enter(t *testing.T, db *store.Store, node string) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var calls sync.WaitGroup
	for range 2 {
		calls.Go(func() {
			db.Lead(ctx, func(ctx context.Context) {
				l.mu.Lock()
				if l.working = append(l.working, node); l.working[0] != node {
					t.Errorf("%q lead at once", l.working)
				}
				l.mu.Unlock()
				<-ctx.Done()
				l.mu.Lock()
				defer l.mu.Unlock()
				l.working = l.working[1:]
			})
		})
	}
	t.Cleanup(calls.Wait)
	return func() {
		cancel()
		calls.Wait()
	}
}

func (l *leaders) await(t *testing.T, node string) {
	t.Helper()
	eventually(t, node+" leads", func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		return slices.Equal(l.working, []string{node, node})
	})
}

func TestTheLeadPassesOnWhenItsNodeIsCutOffOrStops(t *testing.T) {
	t.Parallel()
	database := pgtest.New(t)
	link := database.Link(t)
	var l leaders
	l.enter(t, storetest.Postgres(t, link.URL), "a")
	l.await(t, "a")
	stopB := l.enter(t, storetest.Postgres(t, database.URL), "b")
	thaw := link.Freeze(t)
	l.await(t, "b")
	thaw()
	stopB()
	l.await(t, "a")
}
