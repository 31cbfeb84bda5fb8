package federation

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

const (
	// Each relay takes one of the seats that the provider allows this hub. Past
	// this many, followers share one that has no filter and only wakes them.
	relaysPerKb = 100
	// A poller comes straight back, so its relay stays a little longer than it does.
	relayLinger = 2 * time.Second
)

// relays is the running relays, by kb and by what they ask.
type relays struct {
	mu   sync.Mutex
	byKb map[*store.Kb]map[string]*relay
}

// join adds a follower to the relay for its filter and detail, which it starts if need be.
func (rs *relays) join(l link, f *follower) *relay {
	filter, detail := f.query.Filter, f.detail
	encoded, _ := json.Marshal([]any{filter, detail}) // Plain values always marshal.
	asked := string(encoded)
	rs.mu.Lock()
	defer rs.mu.Unlock()
	running := rs.byKb[l.kb]
	if running == nil {
		running = map[string]*relay{}
		rs.byKb[l.kb] = running
	}
	if running[asked] == nil && len(running) >= relaysPerKb {
		asked, filter, detail = "", note.Filter{}, nil
	}
	r := running[asked]
	if r == nil {
		ctx, stop := context.WithCancel(l.lifetime)
		r = &relay{link: l, asked: asked, stop: stop, hurry: make(chan struct{}, 1), followers: map[*follower]struct{}{}}
		r.linger = time.AfterFunc(relayLinger, func() { rs.retire(r, false) })
		running[asked] = r
		go r.run(ctx, hub.FeedQuery{From: note.Now, Filter: filter, Limit: defaultRows}, detail)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.followers[f] = struct{}{}
	return r
}

func (r *relay) leave(f *follower) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if delete(r.followers, f); len(r.followers) == 0 {
		r.linger.Reset(relayLinger)
	}
}

// retire ends a relay that has failed for good, or that nobody follows.
func (rs *relays) retire(r *relay, failed bool) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	if running := rs.byKb[r.link.kb]; (failed || len(r.followers) == 0) && running[r.asked] == r {
		if delete(running, r.asked); len(running) == 0 {
			delete(rs.byKb, r.link.kb)
		}
		r.stop()
	}
}
