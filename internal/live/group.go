package live

import (
	"crypto/sha256"
	"encoding/binary"
	"sync"
	"time"

	"github.com/notewire/notewire/internal/hub"
)

// A query that has been quiet runs at once. It then rests, for longer if it was
// slow, so that a burst of writes costs few evaluations.
const (
	shortestRest = 50 * time.Millisecond
	longestRest  = time.Second
	restPerCost  = 10
)

// Result is one evaluation of a query. It never changes.
type Result struct {
	List *hub.List
	// Fingerprint is equal for results that read the same.
	Fingerprint [sha256.Size]byte
	// position is a log row that the list reflects, with all rows before it.
	position int64
}

func newResult(list *hub.List, position int64) *Result {
	summary := binary.AppendUvarint(nil, uint64(list.TotalCount()))
	// A version belongs to one note, so it stands for the note's id too.
	for _, entry := range list.Notes {
		summary = binary.AppendUvarint(summary, uint64(entry.Version))
	}
	if list.EndCursor != nil {
		summary = append(append(summary, 0), *list.EndCursor...)
	}
	return &Result{List: list, Fingerprint: sha256.Sum256(summary), position: position}
}

// group is the subscribers who share evaluations.
type group struct {
	key groupKey
	// members is guarded by Queries.mu.
	members int

	mu        sync.Mutex
	latest    *Result
	restUntil time.Time
}

// result returns one that reflects the position wanted. While the group rests it
// may return an older one, back to oldest, and then says how long the rest lasts.
func (g *group) result(oldest, wanted int64, evaluate func(former *Result) (*Result, error)) (_ *Result, rest time.Duration, _ error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.latest != nil && g.latest.position >= wanted {
		return g.latest, 0, nil
	}
	started := time.Now()
	if rest := g.restUntil.Sub(started); rest > 0 && g.latest.position >= oldest {
		return g.latest, rest, nil
	}
	result, err := evaluate(g.latest)
	if err != nil {
		return nil, 0, err
	}
	g.latest = result
	g.restUntil = time.Now().Add(min(max(restPerCost*time.Since(started), shortestRest), longestRest))
	return result, 0, nil
}
