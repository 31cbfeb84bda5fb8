// Package sse is a gqlgen transport for the graphql-sse protocol, in its
// distinct-connections mode, by GET and by POST.
//
// A subscription's resolver does not feed a channel. It hands the transport a
// Source, which the stream's own goroutine pulls from, so nothing queues up for
// a slow client. To render an event, the transport runs the operation again, and
// the resolver then yields just that event. Streams whose events have the same
// key share the bytes.
package sse

import (
	"context"

	"github.com/notewire/notewire/note"
)

// Event is one value of a subscription.
type Event struct {
	// Value has the resolver's element type. It is not kept after the send.
	Value any
	// ID is what the client resumes from. It may be empty.
	ID string
	// Key is equal only for events that render to the same bytes, ID included.
	// An event without one is not shared.
	Key []byte
}

// Source is one subscriber's events. Its methods are called from one goroutine.
type Source interface {
	// Drain sends every event that is ready, and does not wait for more. It is
	// called at the start, after each wake-up, and with beat set for a heartbeat.
	// An error ends the stream.
	Drain(ctx context.Context, beat bool, send func(Event) error) error
	Close()
}

// Stamped is a Source whose events render alike only while its Stamp stays the
// same. Bytes that were rendered across a change of stamp are not shared.
type Stamped interface {
	Source
	Stamp(ctx context.Context) any
}

// Open makes a Source, which calls wake when there may be more to drain. wake
// never blocks. lastEventID is the request's Last-Event-ID header.
type Open func(lastEventID string, wake func()) (Source, error)

// handoff passes between the transport and a resolver, through the context.
type handoff struct {
	// value is the event to render. Without one, the resolver sets open.
	value any
	open  Open
}

type handoffKey struct{}

// Subscribe is the body of a subscription's resolver.
func Subscribe[T any](ctx context.Context, open Open) (<-chan T, error) {
	h, ok := ctx.Value(handoffKey{}).(*handoff)
	if !ok {
		return nil, note.Errorf(note.BadInput, "a subscription is a stream; send Accept: text/event-stream")
	}
	events := make(chan T, 1)
	if h.value == nil {
		h.open = open
	} else {
		events <- h.value.(T)
	}
	close(events)
	return events, nil
}
