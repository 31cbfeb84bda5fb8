package client

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/notewire/notewire/note"
)

// Mode is how Follow learns of changes.
type Mode int

// The modes. Stream falls back to LongPoll behind a buffering proxy.
const (
	Stream Mode = iota
	LongPoll
	Poll
)

const (
	// defaultWait stays under the 30 s after which many proxies give up.
	defaultWait     = 25 * time.Second
	defaultInterval = time.Second
	// A hub may answer in place once, to say "subscribed". More is a loop.
	maxStalls = 3
)

// Following says what to follow, and how.
type Following struct {
	Feed
	Mode Mode
	// Interval is the time between the calls of Poll.
	Interval time.Duration
	// Report hears of each trouble that Follow rides out, and of the pause before
	// it goes on. A nil trouble means that an outage is over.
	Report func(trouble error, pause time.Duration)
}

// Follow hands every page of a feed to handle, in order and once, empty ones too.
// After an outage it resumes from the last page handled. It returns the first
// error of handle, the cause of ctx's end, or an error that trying again cannot
// cure, such as UNAUTHENTICATED; never nil.
func (c *Client) Follow(ctx context.Context, following Following, handle func(Page) error) error {
	if following.Report == nil {
		following.Report = func(error, time.Duration) {}
	}
	f := &follower{Following: following, client: c, handle: handle, wait: defaultWait}
	for {
		var err error
		if f.Mode == Stream && f.started {
			err = c.stream(ctx, f.Feed, func(page Page) error { return f.accept(ctx, page) })
		} else {
			err = f.poll(ctx)
		}
		switch {
		case f.handleErr != nil:
			return f.handleErr
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err == nil:
		case errors.Is(err, errBuffered):
			f.Mode = LongPoll
			f.Report(err, 0)
		case PassedLimit(err, "max-wait-seconds") && f.wait >= time.Second:
			f.wait /= 2
		case note.CodeOf(err).Retryable():
			pause := f.pace.Failed()
			f.Report(err, pause)
			if err := Sleep(ctx, pause); err != nil {
				return err
			}
		default:
			return err
		}
	}
}

// follower is the state of one Follow. Its Cursor moves with each page handled.
type follower struct {
	Following
	client    *Client
	handle    func(Page) error
	handleErr error
	started   bool
	wait      time.Duration
	stalls    int
	pace      Pacer
}

// poll calls changesSince until that fails. The first call never waits, so that
// the reader has a cursor, and knows that the hub is there. A Stream takes just
// that page, so that nothing is missed while a proxy holds back its first event.
func (f *follower) poll(ctx context.Context) error {
	var wait time.Duration
	for {
		asked := time.Now()
		page, err := f.client.ChangesSince(ctx, f.Feed, wait)
		if err != nil {
			return err
		}
		if err := f.accept(ctx, page); err != nil || f.Mode == Stream {
			return err
		}
		var gap time.Duration
		switch {
		case page.HasMore:
			wait = 0
		case f.Mode == Poll:
			gap = cmp.Or(f.Interval, defaultInterval)
		case wait > 0 && len(page.Changes) == 0 && !page.Reset:
			// A hub that does not hold the call must not make this a busy loop.
			gap = defaultInterval
		default:
			wait = f.wait
		}
		if err := Sleep(ctx, gap-time.Since(asked)); err != nil {
			return err
		}
	}
}

// accept hands over one page, and holds back a hub that runs in circles.
func (f *follower) accept(ctx context.Context, page Page) error {
	moved := page.NextCursor != f.Cursor
	if moved || page.Reset || !page.HasMore && len(page.Changes) == 0 {
		f.stalls = 0
	} else if f.stalls++; f.stalls == maxStalls || len(page.Changes) > 0 {
		return note.Errorf(BadAnswer, "the hub has more to tell, but its cursor %.60q does not move; tell whoever runs it", f.Cursor)
	}
	if f.pace.Down() {
		f.Report(nil, 0)
	}
	if f.handleErr = f.handle(page); f.handleErr != nil {
		return f.handleErr
	}
	// A first snapshot's reset was asked for.
	pause, trouble := f.pace.Paged(Progress{Moved: moved, Empty: len(page.Changes) == 0, HasMore: page.HasMore, Reset: page.Reset && f.Cursor != ""})
	f.Cursor, f.started = page.NextCursor, true
	if trouble != nil {
		f.Report(trouble, pause)
	}
	return Sleep(ctx, pause)
}
