package graph

import (
	"context"
	"sync"

	"github.com/99designs/gqlgen/graphql"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/sse"
	"github.com/notewire/notewire/note"
)

// subscribe is sse.Subscribe for a stream that counts against the limits.
func subscribe[T any](ctx context.Context, r *Resolver, open sse.Open) (<-chan T, error) {
	return sse.Subscribe[T](ctx, func(lastEventID string, wake func()) (sse.Source, error) {
		leave, err := r.seats(ctx)
		if err != nil {
			return nil, err
		}
		source, err := open(lastEventID, wake)
		if err != nil {
			leave()
			return nil, err
		}
		return seated{source, auth.FromContext(ctx), leave}, nil
	})
}

// A stream keeps its parsed query, so a large one counts as several streams.
const queryBytesPerSeat = 4 << 10

func (r *Resolver) seats(ctx context.Context) (leave func(), err error) {
	var taken []func()
	leave = func() {
		for _, leaveOne := range taken {
			leaveOne()
		}
	}
	for range 1 + len(graphql.GetOperationContext(ctx).RawQuery)/queryBytesPerSeat {
		leaveOne, err := r.Hub.Seat(auth.FromContext(ctx))
		if err != nil {
			leave()
			return nil, err
		}
		taken = append(taken, leaveOne)
	}
	return leave, nil
}

type seated struct {
	sse.Source
	session *auth.Session
	leave   func()
}

// Stamp is the access, so that what was rendered under a new one is not shared under the key of the old.
func (s seated) Stamp(ctx context.Context) any {
	reader, _ := s.session.Reader(ctx)
	return reader
}

func (s seated) Close() {
	s.Source.Close()
	s.leave()
}

// pageSource decides which of a feed's pages are worth an event.
type pageSource struct {
	feed    hub.Feed
	sharing sharing
	// owed is set while the next page must go out even if it is empty: the first,
	// and the one after HasMore.
	owed bool
	sent string
}

// scratch is what a stream needs only while it sends, so idle streams hold none.
type scratch struct {
	page note.Page
	key  []byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *pageSource) Drain(ctx context.Context, beat bool, send func(sse.Event) error) error {
	work := scratches.Get().(*scratch)
	defer scratches.Put(work)
	for page := &work.page; ; {
		if err := s.feed.Next(ctx, page); err != nil {
			// A stream rides out a kb's outage: the feed wakes it when that is over.
			if s.sent != "" && note.CodeOf(err) == note.KbUnavailable {
				return nil
			}
			return err
		}
		if s.owed || !page.Quiet() || beat && page.NextCursor != s.sent {
			var err error
			if work.key, err = s.sharing.pageKey(ctx, work.key[:0], page); err != nil {
				return err
			}
			if err := send(sse.Event{Value: page, ID: page.NextCursor, Key: work.key}); err != nil {
				return err
			}
			s.sent = page.NextCursor
		}
		if s.owed = page.HasMore; !page.HasMore {
			return nil
		}
	}
}

func (s *pageSource) Close() { s.feed.Close() }
