package watch

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/store"
)

// Inbox returns the fires delivered to the caller, newest first.
func (s *Service) Inbox(ctx context.Context, session *auth.Session, first int) ([]Fire, error) {
	caller, err := session.Member(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.hub.Limits().CheckRows("first", first); err != nil {
		return nil, err
	}
	stored, err := s.store.Reader(ctx).Inbox(caller.ID, first)
	if err != nil {
		return nil, err
	}
	fires := make([]Fire, 0, len(stored))
	watches := map[string]*store.Watch{}
	for _, f := range stored {
		if watches[f.WatchID] == nil {
			if watches[f.WatchID], err = s.store.Reader(ctx).Watch(f.WatchID); err != nil {
				return nil, err
			}
		}
		if watches[f.WatchID] == nil {
			continue // It was removed just now.
		}
		shown, err := s.show(ctx, session, watches[f.WatchID], f, caller.ID)
		if err != nil {
			return nil, err
		}
		if len(shown.Changes) > 0 || shown.Reset {
			fires = append(fires, shown)
		}
	}
	return fires, nil
}

// LiveInbox follows one caller's inbox. It is for one goroutine at a time.
type LiveInbox struct {
	service *Service
	session *auth.Session
	first   int
	stops   []func()
	stale   atomic.Bool
	sent    string
}

// FollowInbox returns the caller's LiveInbox. wake is called when Next may have
// something, or would fail, and must not block.
func (s *Service) FollowInbox(ctx context.Context, session *auth.Session, first int, wake func()) (*LiveInbox, error) {
	caller, err := session.Member(ctx)
	if err != nil {
		return nil, err
	}
	l := &LiveInbox{service: s, session: session, first: first}
	l.stale.Store(true)
	changed := func() {
		l.stale.Store(true)
		wake()
	}
	l.stops = []func(){s.hub.OnSubject(store.InboxSubject(caller.ID), changed), s.hub.OnAccess(session, changed)}
	return l, nil
}

// Next returns the inbox if it differs from the last that Next returned, and
// otherwise nil. It does not wait.
func (l *LiveInbox) Next(ctx context.Context) ([]Fire, error) {
	if !l.stale.Swap(false) {
		_, err := l.session.Reader(ctx)
		return nil, err
	}
	fires, err := l.service.Inbox(ctx, l.session, l.first)
	if err != nil {
		return nil, err
	}
	var summary strings.Builder
	fmt.Fprint(&summary, len(fires))
	for _, f := range fires {
		fmt.Fprint(&summary, " ", f.ID, " ", len(f.Changes))
	}
	if summary.String() == l.sent {
		return nil, nil
	}
	l.sent = summary.String()
	return fires, nil
}

// Close ends the wake-ups.
func (l *LiveInbox) Close() {
	for _, stop := range l.stops {
		stop()
	}
}
