package sse

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/notewire/notewire/internal/gqlhttp"
)

// errEnded means that the stream has said all that it can.
var errEnded = errors.New("the stream has ended")

// stream is one subscription on one connection.
type stream struct {
	transport *Transport
	executor  graphql.GraphExecutor
	operation *graphql.OperationContext
	ctx       context.Context
	conn      conn
	source    Source
	beatAt    time.Time
	// stamp is that of stamped when the present drain began.
	stamped Stamped
	stamp   any
}

// execute runs the operation, and returns its first response.
func (s *stream) execute(h *handoff) *graphql.Response {
	next, ctx := s.executor.DispatchOperation(context.WithValue(s.ctx, handoffKey{}, h), s.operation)
	return next(ctx)
}

// resolve gets the resolver's Open, or else the response that refuses the subscription.
func (s *stream) resolve() (Open, *graphql.Response) {
	var h handoff
	refusal := s.execute(&h)
	if refusal == nil && h.open == nil {
		refusal = gqlhttp.Failure(errors.New("a subscription's resolver did not subscribe"))
	}
	return h.open, refusal
}

// start opens the source and sends the first event. It reports whether the stream goes on.
func (s *stream) start(open Open, lastEventID string) bool {
	return s.guard(func() (err error) {
		if s.source, err = open(lastEventID, s.conn.wake); err != nil {
			return err
		}
		s.stamped, _ = s.source.(Stamped)
		return s.drain(s.send)
	})
}

// run sends events until the stream ends.
func (s *stream) run() {
	s.guard(func() (err error) {
		for send := s.send; err == nil && s.conn.sleep(s.beatAt); {
			err = s.drain(send)
		}
		return err
	})
}

// guard runs a part of the stream, and tells the client if that fails.
func (s *stream) guard(part func() error) (ok bool) {
	var err error
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a stream: %v\n%s", cause, debug.Stack())
		}
		if ok = err == nil; !ok && !errors.Is(err, errEnded) {
			_ = s.write(lastFrames(gqlhttp.Failure(err))) // The stream ends either way.
		}
	}()
	err = part()
	return
}

func (s *stream) drain(send func(Event) error) error {
	if s.stamped != nil {
		s.stamp = s.stamped.Stamp(s.ctx)
	}
	beatAt := s.beatAt
	beat := !time.Now().Before(beatAt)
	err := s.source.Drain(s.ctx, beat, send)
	if err == nil && beat && s.beatAt.Equal(beatAt) {
		return s.write(heartbeatFrame)
	}
	return err
}

func (s *stream) send(event Event) error {
	frame := s.transport.frames.get(event.Key, func() frame {
		response := s.execute(&handoff{value: event.Value})
		if len(response.Errors) > 0 {
			// No id and no data: the client must not count this page as delivered.
			return frame{bytes: lastFrames(&graphql.Response{Errors: response.Errors}), last: true, private: true}
		}
		return frame{bytes: nextFrame(event.ID, response), private: s.stamped != nil && s.stamped.Stamp(s.ctx) != s.stamp}
	})
	if err := s.write(frame.bytes); err != nil || frame.last {
		return errEnded
	}
	return nil
}

func (s *stream) write(bytes []byte) error {
	if s.conn.write(bytes) != nil {
		return errEnded
	}
	s.beatAt = time.Now().Add(s.transport.heartbeat)
	return nil
}
