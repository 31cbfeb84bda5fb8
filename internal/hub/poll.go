package hub

import (
	"context"
	"time"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/note"
)

// Changes returns one page of the feed. With nothing to report, it waits up to
// waitSeconds for something.
func (h *Hub) Changes(ctx context.Context, session *auth.Session, query FeedQuery, waitSeconds int) (*note.Page, error) {
	if err := h.CheckWait(waitSeconds); err != nil {
		return nil, err
	}
	if waitSeconds > 0 {
		return h.Park(ctx, session, waitSeconds, func(wake func()) (Feed, error) { return h.Follow(session, query, wake) })
	}
	page := &note.Page{}
	r, err := h.check(query)
	if err == nil {
		_, err = h.feed(ctx, session, r, h.bus.Head().Position, page)
	}
	return page, err
}

// Park follows a feed until it has something to report or the time is up, and
// returns that page.
func (h *Hub) Park(ctx context.Context, session *auth.Session, waitSeconds int, follow func(wake func()) (Feed, error)) (*note.Page, error) {
	leave, err := h.Seat(session)
	if err != nil {
		return nil, err
	}
	defer leave()
	woken := make(chan struct{}, 1)
	follower, err := follow(func() {
		select {
		case woken <- struct{}{}:
		default:
		}
	})
	if err != nil {
		return nil, err
	}
	defer follower.Close()
	page := &note.Page{}
	timeUp := time.After(time.Duration(waitSeconds) * time.Second)
	for last := false; ; {
		if err := follower.Next(ctx, page); err != nil || last || !page.Quiet() {
			return page, err
		}
		select {
		case <-woken:
		case <-timeUp:
			last = true
		case <-h.stopped:
			last = true
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// CheckWait refuses a long-poll that is negative or past the limit.
func (h *Hub) CheckWait(waitSeconds int) error {
	if waitSeconds < 0 {
		return note.Errorf(note.BadInput, "waitSeconds is %d; give 0 or more", waitSeconds)
	}
	return note.CheckLimit("waitSeconds", waitSeconds, h.limits.MaxWaitSeconds, "max-wait-seconds")
}
