// Package live keeps the results of note queries current.
//
// Each subscriber follows the feed under its own credential, which tells it
// when its result may have changed and when it must end. Only the evaluation is
// shared, among those who have the same query and the same access.
package live

import (
	"sync"
	"sync/atomic"

	"github.com/notewire/notewire/internal/hub"
)

// Queries is one hub's live queries.
type Queries struct {
	hub         *hub.Hub
	evaluations atomic.Int64

	mu     sync.Mutex
	groups map[groupKey]*group
}

// groupKey is equal for subscribers who get the same results.
type groupKey struct{ query, reader string }

// New returns a hub's live queries.
func New(notes *hub.Hub) *Queries { return &Queries{hub: notes, groups: map[groupKey]*group{}} }

// Evaluations counts the queries run so far.
func (q *Queries) Evaluations() int64 { return q.evaluations.Load() }

// Open counts the distinct queries that have subscribers.
func (q *Queries) Open() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.groups)
}

func (q *Queries) join(key groupKey) *group {
	q.mu.Lock()
	defer q.mu.Unlock()
	g := q.groups[key]
	if g == nil {
		g = &group{key: key}
		q.groups[key] = g
	}
	g.members++
	return g
}

func (q *Queries) leave(g *group) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if g.members--; g.members == 0 {
		delete(q.groups, g.key)
	}
}
