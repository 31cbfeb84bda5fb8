package federation

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

const (
	// relayWait stays under the 30 s after which many proxies give up.
	relayWait = 25 * time.Second
	// A poller comes straight back, so its relay stays a little longer than it does.
	relayLinger = 2 * time.Second
	// A provider with default limits takes this page size.
	relayRows = 500
	keptSteps = 4
	// As on the local bus, a pause after waking many makes the next page bigger.
	pausePerFollower = 25 * time.Microsecond
)

type relayKey struct {
	kb *store.Kb
	// asked is the filter and the detail.
	asked string
}

// relay parks one poll on a kb for everyone here who follows it with one filter.
//
// Cursors are opaque, so a follower can take the relay's page only if it stands
// at the very cursor that the relay asked from. For any other, the page is just
// a wake-up, and it fetches its own. Either way it misses nothing.
type relay struct {
	key  relayKey
	stop context.CancelFunc
	// ready closes at the first answer or failure.
	ready chan struct{}

	mu        sync.Mutex
	followers map[*follower]struct{}
	state     relayState
}

// relayState is what a relay has learnt. It is replaced, never changed.
type relayState struct {
	// epoch counts answers and failures.
	epoch int
	steps []step
	// failure is set while the last call failed. Unless retryable, it is final.
	failure error
}

// step is one of the relay's pages, with the cursor that it follows.
type step struct {
	epoch int
	from  string
	page  *note.Page
}

// join adds a follower to the relay for its filter, which it starts if need be.
func (l link) join(f *follower) *relay {
	asked, _ := json.Marshal([]any{f.query.Filter, f.detail}) // Plain values always marshal.
	key := relayKey{l.kb, string(asked)}
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.relays[key]
	if r == nil {
		ctx, stop := context.WithCancel(l.lifetime)
		r = &relay{key: key, stop: stop, ready: make(chan struct{}), followers: map[*follower]struct{}{}}
		l.relays[key] = r
		go r.run(ctx, l, hub.FeedQuery{From: note.Now, Filter: f.query.Filter, Limit: relayRows}, f.detail)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.followers[f] = struct{}{}
	return r
}

func (k *Kbs) leave(r *relay, f *follower) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if delete(r.followers, f); len(r.followers) == 0 {
		time.AfterFunc(relayLinger, func() { k.retire(r, false) })
	}
}

// retire ends a relay that has failed for good, or that nobody follows.
func (k *Kbs) retire(r *relay, failed bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	if (failed || len(r.followers) == 0) && k.relays[r.key] == r {
		delete(k.relays, r.key)
		r.stop()
	}
}

func (r *relay) run(ctx context.Context, l link, query hub.FeedQuery, detail *Detail) {
	var pace pacer
	for wait, longest := time.Duration(0), relayWait; ; {
		asked := time.Now()
		c := l.pageCall(query, detail, wait)
		page, err := ask(ctx, l, c.query, c.variables, wait, c.decode)
		if wait > time.Second && note.CodeOf(err) == note.LimitExceeded {
			// The provider allows only shorter polls.
			longest /= 2
			wait = longest
			continue
		}
		if err != nil && !note.CodeOf(err).Retryable() {
			l.retire(r, true)
		}
		followers := r.publish(query.Cursor, page, err)
		pause := max(pace.after(page, err), time.Duration(followers)*pausePerFollower)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			slog.Warn("a kb does not answer", "kb", l.kb.Name, "error", err, "retry_in", pause)
			wait = 0
		case page.HasMore:
			query.Cursor, wait = page.NextCursor, 0
		default:
			if wait > 0 && page.Quiet() {
				// A provider that does not hold the call must not make this a busy loop.
				pause = max(pause, time.Second-time.Since(asked))
			}
			query.Cursor, wait = page.NextCursor, longest
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// publish records an answer or a failure, wakes the followers, and counts them.
func (r *relay) publish(from string, page *note.Page, failure error) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	next := relayState{epoch: r.state.epoch + 1, failure: failure}
	if failure == nil {
		kept := r.state.steps[max(0, len(r.state.steps)-keptSteps+1):]
		next.steps = append(slices.Clone(kept), step{next.epoch, from, page})
	}
	if r.state = next; next.epoch == 1 {
		close(r.ready)
	}
	for f := range r.followers {
		f.wake()
	}
	return len(r.followers)
}

func (r *relay) now() relayState {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state
}
