package federation

import (
	"context"
	"time"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// follower is one reader's place in a kb's feed. It joins its relay before it
// reads, so the relay's next epoch follows whatever the read has missed.
type follower struct {
	remote
	session *auth.Session
	query   hub.FeedQuery
	wake    func()
	alarms  []func()

	relay *relay
	// seen is the relay's epoch that the last page is as new as, or unseen.
	seen int
	// caughtUp is set if that page had no more after it.
	caughtUp bool

	pace client.Pacer
	// notBefore is when the pause that pace asked for ends.
	notBefore time.Time
}

const unseen = -1

func (r remote) Follow(session *auth.Session, query hub.FeedQuery, wake func()) (hub.Feed, error) {
	if err := r.check(query); err != nil {
		return nil, err
	}
	alarms := []func(){r.hub.OnAccess(session, wake), r.hub.OnSubject(store.KbSubject(r.name), wake)}
	return &follower{remote: r, session: session, query: query, wake: wake, alarms: alarms, pace: client.Pacer{Longest: longestPause}}, nil
}

func (f *follower) Next(ctx context.Context, page *note.Page) error {
	next, err := guarded(ctx, f.remote, f.session, func(l link) (step, error) { return f.next(ctx, l) })
	if err != nil {
		return err
	}
	// The fetched page is shared, and the caller reuses its own slice.
	changes := append(page.Changes[:0], next.page.Changes...)
	*page = *next.page
	page.Changes = changes
	f.query.Cursor, f.seen, f.caughtUp = page.NextCursor, next.epoch, !page.HasMore
	return nil
}

func (f *follower) next(ctx context.Context, l link) (step, error) {
	if f.relay == nil || f.relay.link.kb != l.kb {
		f.leaveRelay()
		f.relay, f.seen, f.caughtUp, f.notBefore = l.relays.join(l, f), unseen, false, time.Time{}
	}
	state := f.relay.now()
	// An outage counts only if it is news. A newcomer asks for itself: the kb may be back.
	if state.failure != nil && (f.seen != unseen && f.seen < state.epoch || !note.CodeOf(state.failure).Retryable()) {
		return step{}, state.failure
	}
	if next, known := f.fromRelay(state); known {
		return next, nil
	}
	page, err := f.fetch(ctx, l)
	if err == nil && state.failure != nil {
		f.relay.retry()
	}
	return step{epoch: state.epoch, page: page}, err
}

// fromRelay returns the next page if the relay knows it.
func (f *follower) fromRelay(state relayState) (_ step, known bool) {
	cursor := f.query.Cursor
	switch {
	case cursor == "" && f.query.From == note.Now && state.head != "":
		return step{epoch: state.epoch, page: &note.Page{NextCursor: state.head}}, true
	case !f.caughtUp:
		return step{}, false
	case f.seen == state.epoch || cursor == state.head:
		return step{epoch: state.epoch, page: &note.Page{NextCursor: cursor}}, true
	}
	for _, s := range state.steps {
		if s.epoch > f.seen && s.from == cursor && len(s.page.Changes) <= f.query.Limit {
			if s.epoch < state.epoch {
				f.wake()
			}
			_, _ = f.pace.Paged(progress(cursor, s.page)) // It ends a series of resets, and the relay has paced it.
			return s, true
		}
	}
	return step{}, false
}

// fetch asks the kb for the next page, unless the last one asked for a pause.
func (f *follower) fetch(ctx context.Context, l link) (*note.Page, error) {
	if time.Now().Before(f.notBefore) {
		return nil, note.Errorf(note.KbUnavailable, "the kb %q keeps failing or resetting its feed; this hub is backing off", f.name).With("kb", f.name)
	}
	page, err := call(ctx, l, l.page(f.query, f.detail, 0))
	var pause time.Duration
	if err != nil {
		pause = f.pace.Failed()
	} else {
		pause, _ = f.pace.Paged(progress(f.query.Cursor, page)) // The reader sees the resets for itself.
	}
	if pause > 0 {
		f.notBefore = time.Now().Add(pause)
		time.AfterFunc(pause, f.wake)
	}
	return page, err
}

func (f *follower) leaveRelay() {
	if f.relay != nil {
		f.relay.leave(f)
	}
}

func (f *follower) Close() {
	f.leaveRelay()
	for _, stop := range f.alarms {
		stop()
	}
}
