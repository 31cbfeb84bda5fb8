package federation

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/notewire/notewire/note"
)

// flight is one request to a kb, with everyone who waits for its answer.
type flight struct {
	landed chan struct{}
	result any
	err    error
}

// flights lets identical reads share a request. A reader boards only a flight
// that has not left, since one that has may have been answered before a write or
// a revocation that the reader already knows of. So however many ask the same,
// one request is under way and one is boarding.
type flights struct {
	mu sync.Mutex
	// boarding has a key for each question under way, and nil if nobody waits to ask it again.
	boarding map[string]*flight
}

// call is ask without a wait, shared with all who ask the same. The result must not be changed.
func call[T any](ctx context.Context, l link, q question[T]) (result T, err error) {
	key, err := json.Marshal([]any{l.kb, q.query, q.variables})
	if err != nil {
		return result, err
	}
	f := l.flights.board(string(key), func() (any, error) {
		select {
		case l.calls <- struct{}{}:
			defer func() { <-l.calls }()
			return ask(l.lifetime, l, q, 0)
		case <-time.After(firstByteTimeout):
			return nil, note.Errorf(note.KbUnavailable, "the kb %q is slow to answer the calls before this one; try again shortly", l.kb.Name).With("kb", l.kb.Name)
		}
	})
	select {
	case <-f.landed:
		result, _ = f.result.(T)
		return result, f.err
	case <-ctx.Done():
		return result, ctx.Err()
	}
}

func (fs *flights) board(key string, send func() (any, error)) *flight {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f, underWay := fs.boarding[key]
	if f == nil {
		f = &flight{landed: make(chan struct{})}
		fs.boarding[key] = f
	}
	if !underWay {
		go fs.fly(key, send)
	}
	return f
}

// fly sends one flight after another, until nobody has boarded.
func (fs *flights) fly(key string, send func() (any, error)) {
	for f := fs.depart(key); f != nil; {
		f.result, f.err = send()
		next := fs.depart(key)
		close(f.landed)
		if next != nil && note.CodeOf(f.err) == note.KbUnavailable {
			// These readers have waited for that failure, and need not wait for another.
			next.err = f.err
			close(next.landed)
			next = fs.depart(key)
		}
		f = next
	}
}

// depart takes the flight that is boarding, if there is one.
func (fs *flights) depart(key string) *flight {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.boarding[key]
	if f == nil {
		delete(fs.boarding, key)
	} else {
		fs.boarding[key] = nil
	}
	return f
}
