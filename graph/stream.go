package graph

import (
	"context"
	"sync"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/sse"
	"github.com/notewire/notewire/note"
)

// subscribe is sse.Subscribe for a stream that counts against the limits.
func subscribe[T any](ctx context.Context, r *Resolver, open sse.Open) (<-chan T, error) {
	return sse.Subscribe[T](ctx, func(lastEventID string, wake func()) (sse.Source, error) {
		leave, err := r.Hub.Seat(auth.FromContext(ctx))
		if err != nil {
			return nil, err
		}
		source, err := open(lastEventID, wake)
		if err != nil {
			leave()
			return nil, err
		}
		return seated{source, leave}, nil
	})
}

type seated struct {
	sse.Source
	leave func()
}

func (s seated) Close() {
	s.Source.Close()
	s.leave()
}

// follower is a feed that is read page after page.
type follower interface {
	Next(ctx context.Context, page *note.Page) error
	Close()
}

// pageSource decides which of a follower's pages are worth an event.
type pageSource struct {
	follower follower
	sharing  sharing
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
		if err := s.follower.Next(ctx, page); err != nil {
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

func (s *pageSource) Close() { s.follower.Close() }
