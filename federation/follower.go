package federation

import (
	"context"
	"fmt"
	"time"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// follower is one reader's place in a kb's feed.
type follower struct {
	remote
	session *auth.Session
	query   hub.FeedQuery
	wake    func()
	alarms  []func()

	relay *relay
	// caughtUp is set if the last page was complete as of the relay's epoch seen.
	caughtUp bool
	seen     int
	started  bool

	pace pacer
	// notBefore is when the pause that pace asked for ends.
	notBefore time.Time
}

func (r remote) Follow(session *auth.Session, query hub.FeedQuery, wake func()) (hub.Feed, error) {
	if err := r.check(query); err != nil {
		return nil, err
	}
	query.Limit = min(query.Limit, relayRows)
	alarms := []func(){r.hub.OnAccess(session, wake), r.hub.OnSubject(store.KbSubject(r.name), wake)}
	return &follower{remote: r, session: session, query: query, wake: wake, alarms: alarms}, nil
}

func (f *follower) Next(ctx context.Context, page *note.Page) error {
	next, err := guarded(ctx, f.remote, f.session, func(l link) (*note.Page, error) { return f.next(ctx, l) })
	if err != nil {
		return err
	}
	// The fetched page is shared, and the caller reuses its own slice.
	changes := append(page.Changes[:0], next.Changes...)
	*page = *next
	page.Changes = changes
	f.query.Cursor, f.caughtUp, f.started = next.NextCursor, !next.HasMore, true
	return nil
}

func (f *follower) next(ctx context.Context, l link) (*note.Page, error) {
	if f.relay == nil || f.relay.key.kb != l.kb {
		f.leaveRelay()
		f.relay, f.caughtUp = l.join(f), false
	}
	before := f.relay.now()
	select {
	case <-f.relay.ready:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	state := f.relay.now()
	// A newcomer does not take an old outage on trust: the kb may be back.
	if state.failure != nil && (f.started || state.epoch != before.epoch || !note.CodeOf(state.failure).Retryable()) {
		return nil, state.failure
	}
	if page := f.fromRelay(state); page != nil {
		return page, nil
	}
	if time.Now().Before(f.notBefore) {
		return nil, note.Errorf(note.KbUnavailable, "the kb %q keeps failing or resetting its feed; this hub is backing off", f.name)
	}
	// A request from an earlier epoch may have been answered before the change that woke this follower.
	page, err := l.page(ctx, fmt.Sprintf("%p %d", f.relay, state.epoch), f.query, f.detail)
	if pause := f.pace.after(page, err); pause > 0 {
		f.notBefore = time.Now().Add(pause)
		time.AfterFunc(pause, f.wake)
	}
	if err == nil {
		f.seen = state.epoch
	}
	return page, err
}

// fromRelay returns the next page if the relay knows it.
func (f *follower) fromRelay(state relayState) *note.Page {
	if len(state.steps) == 0 {
		return nil
	}
	last := state.steps[len(state.steps)-1].page
	switch {
	case f.query.Cursor == "" && f.query.From == note.Now && !last.HasMore:
		f.seen = state.epoch
		return &note.Page{NextCursor: last.NextCursor}
	case !f.caughtUp:
		return nil
	case f.seen == state.epoch:
		return &note.Page{NextCursor: f.query.Cursor}
	}
	for _, s := range state.steps {
		// What follows a reset depends on the kind of reader.
		if s.epoch > f.seen && s.from == f.query.Cursor && !s.page.Reset && len(s.page.Changes) <= f.query.Limit {
			if f.seen = s.epoch; s.epoch < state.epoch {
				f.wake()
			}
			return s.page
		}
	}
	return nil
}

func (f *follower) leaveRelay() {
	if f.relay != nil {
		f.leave(f.relay, f)
	}
}

func (f *follower) Close() {
	f.leaveRelay()
	for _, stop := range f.alarms {
		stop()
	}
}
