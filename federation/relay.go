package federation

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

const (
	// relayWait stays under the 30 s after which many proxies give up.
	relayWait = 25 * time.Second
	waitLimit = "max-wait-seconds"
	// Pages are kept for followers that lag a little, and no longer: they take
	// memory, and show what the kb granted when it sent them.
	keptSteps    = 16
	stepLifetime = time.Second
	// As on the local bus, a pause after waking many makes the next page bigger.
	pausePerFollower = 25 * time.Microsecond
)

// relay parks one poll on a kb for everyone here who follows it with one filter.
//
// Cursors are opaque, so a follower can take the relay's page only if it stands
// at the very cursor that the relay asked from. For any other, the page is just
// a wake-up, and it fetches its own. Both then stand at the kb's head, unless a
// write came between, so followers converge on the relay's cursor.
type relay struct {
	link link
	// asked names the filter and the detail. It is "" if the relay only wakes.
	asked  string
	stop   context.CancelFunc
	linger *time.Timer
	// hurry cuts short the pause after a failure.
	hurry chan struct{}

	mu        sync.Mutex
	followers map[*follower]struct{}
	state     relayState
}

// relayState is what a relay has learnt. Its steps are never changed in place.
type relayState struct {
	// epoch counts answers and failures.
	epoch int
	// head is the cursor of the last answer, if that had no more after it.
	head  string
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

func (r *relay) run(ctx context.Context, query hub.FeedQuery, detail *Detail) {
	pace, name := client.Pacer{Longest: longestPause}, r.link.kb.Name
	for wait, longest := time.Duration(0), relayWait; ctx.Err() == nil; {
		asked := time.Now()
		page, err := ask(ctx, r.link, r.link.page(query, detail, wait), wait)
		switch {
		case wait >= time.Second && client.PassedLimit(err, waitLimit):
			longest /= 2
			wait = longest
		case err == nil:
			followers := r.publish(query.Cursor, page, nil)
			if pace.Down() {
				slog.Info("a kb answers again", "kb", name)
			}
			pause, trouble := pace.Paged(progress(query.Cursor, page))
			if trouble != nil {
				slog.Warn("backing off from a kb", "kb", name, "error", trouble)
			}
			if wait > 0 && page.Quiet() {
				// A provider that does not hold the call must not make this a busy loop.
				pause = max(pause, time.Second-time.Since(asked))
			}
			if query.Cursor, wait = page.NextCursor, longest; page.HasMore {
				wait = 0
			}
			rest(ctx, max(pause, time.Duration(followers)*pausePerFollower), nil)
		default:
			if !pace.Down() && ctx.Err() == nil {
				slog.Warn("a kb cannot be followed", "kb", name, "error", err)
			}
			if !note.CodeOf(err).Retryable() {
				r.link.relays.retire(r, true)
			}
			r.publish(query.Cursor, nil, err)
			wait = 0
			rest(ctx, pace.Failed(), r.hurry)
		}
	}
}

func rest(ctx context.Context, pause time.Duration, hurry <-chan struct{}) {
	if pause > 0 {
		select {
		case <-ctx.Done():
		case <-hurry:
		case <-time.After(pause):
		}
	}
}

// publish records an answer or a failure, wakes the followers, and counts them.
func (r *relay) publish(from string, page *note.Page, failure error) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	epoch, kept := r.state.epoch+1, r.state.steps
	r.state = relayState{epoch: epoch, failure: failure}
	if failure == nil && !page.HasMore {
		r.state.head = page.NextCursor
	}
	// What follows a reset depends on the kind of reader, and what came before it may be revoked.
	if failure == nil && !page.Reset && r.asked != "" {
		r.state.steps = slices.Concat(kept[max(0, len(kept)-keptSteps+1):], []step{{epoch, from, page}})
		time.AfterFunc(stepLifetime, func() { r.forget(epoch) })
	}
	for f := range r.followers {
		f.wake()
	}
	return len(r.followers)
}

// forget drops the steps up to an epoch.
func (r *relay) forget(epoch int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.state.steps = slices.DeleteFunc(slices.Clone(r.state.steps), func(s step) bool { return s.epoch <= epoch })
}

func (r *relay) now() relayState {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state
}

// retry tells a relay that is sitting out an outage that the kb answers again.
func (r *relay) retry() {
	select {
	case r.hurry <- struct{}{}:
	default:
	}
}
