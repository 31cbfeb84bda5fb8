package hub

import (
	"context"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/note"
	"github.com/notewire/notewire/notebus"
)

// Feed is a feed that is read page after page, here or from another hub.
type Feed interface {
	Next(ctx context.Context, page *note.Page) error
	Close()
}

// Follower reads the feed page after page, and is woken when the next page may
// hold something. While nothing within its reach changes it costs nothing. It
// is for one goroutine at a time.
type Follower struct {
	request
	hub     *Hub
	session *auth.Session
	wake    func()

	// listener and stopExpiry are for reader, and are replaced with it.
	reader     *acl.Reader
	listener   *notebus.Listener
	stopExpiry func()
	// caughtUp is set while the last page was complete.
	caughtUp bool
}

// Follow checks a query, and returns its Follower. wake must not block. It is
// also called when the caller's access changes or ends.
func (h *Hub) Follow(session *auth.Session, query FeedQuery, wake func()) (*Follower, error) {
	r, err := h.check(query)
	if err != nil {
		return nil, err
	}
	return &Follower{request: r, hub: h, session: session, wake: wake}, nil
}

// Next fills page with the next page, and does not wait for one. It reuses the
// page's slice of changes. After HasMore, call it again without waiting to be
// woken. After an error the cursor has not moved.
func (f *Follower) Next(ctx context.Context, page *note.Page) error {
	r, upTo, caughtUp := f.request, int64(0), f.caughtUp
	f.caughtUp = false
	var skipped note.Cursor
	if f.listener != nil {
		skipped, upTo = f.listener.Take(f.cursor)
	}
	// After Take, so that what was skipped was skipped under this very access.
	reader, err := admit(ctx, f.session)
	if err != nil {
		return err
	}
	if reader != f.reader {
		f.listen(reader)
		caughtUp = false
	}
	if caughtUp {
		r.cursor = skipped
	} else {
		upTo = f.hub.bus.Head().Position
	}
	cursor, err := f.hub.feed(ctx, f.session, r, upTo, page)
	if err != nil {
		return err
	}
	f.cursor, f.caughtUp = cursor, !page.HasMore
	return nil
}

// listen registers before the read, so that no write slips between the two.
func (f *Follower) listen(reader *acl.Reader) {
	f.Close()
	f.reader = reader
	f.listener = f.hub.bus.Listen(append(f.session.Reach(), f.matcher.Reach().Narrower(reader.Reach())...), f.wake)
	f.stopExpiry = onExpiry(f.session, f.wake)
}

// Cursor returns where the next page starts.
func (f *Follower) Cursor() note.Cursor { return f.cursor }

// Close ends the wake-ups.
func (f *Follower) Close() {
	if f.listener != nil {
		f.listener.Close()
		f.stopExpiry()
	}
}
