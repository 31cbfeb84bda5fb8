package sse

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/notewire/notewire/internal/gqlhttp"
	"github.com/notewire/notewire/note"
)

const eventStream = "text/event-stream"

// Transport serves event streams.
type Transport struct {
	heartbeat time.Duration
	frames    frameCache

	mu      sync.Mutex
	open    map[conn]struct{}
	closed  bool
	running sync.WaitGroup
}

// NewTransport returns a transport whose idle streams beat at this interval.
func NewTransport(heartbeat time.Duration) *Transport {
	return &Transport{heartbeat: heartbeat, open: map[conn]struct{}{}}
}

// Supports takes the requests that accept an event stream.
func (t *Transport) Supports(r *http.Request) bool { return gqlhttp.Accepts(r, eventStream) }

// Do answers one request.
func (t *Transport) Do(w http.ResponseWriter, r *http.Request, executor graphql.GraphExecutor) {
	operation, ok := gqlhttp.Read(w, r, executor)
	if !ok {
		return
	}
	if !operation.IsSubscription() && gqlhttp.AcceptsJSON(r) {
		gqlhttp.Answer(w, r, operation, executor)
		return
	}
	header := w.Header()
	header.Set("Content-Type", eventStream+"; charset=utf-8")
	header.Set("Cache-Control", "no-cache, no-store, no-transform")
	header.Set("X-Accel-Buffering", "no")
	s := &stream{transport: t, executor: executor, operation: operation.OperationContext, ctx: context.WithoutCancel(r.Context())}
	var open Open
	var answer *graphql.Response
	if operation.IsSubscription() {
		open, answer = s.resolve()
	} else {
		answer = operation.Run(r.Context(), executor)
	}
	if answer != nil {
		_ = newResponseConn(w, r).write(lastFrames(answer)) // Nothing follows, whether or not it arrives.
		return
	}
	t.serve(w, r, s, open)
}

// serve runs a stream. On HTTP/1 it leaves net/http, whose buffers and
// goroutines would be most of an idle stream's memory.
func (t *Transport) serve(w http.ResponseWriter, r *http.Request, s *stream, open Open) {
	socket, hijacked := hijack(w)
	if s.conn = socket; !hijacked {
		s.conn = newResponseConn(w, r)
	}
	if !t.enter(s.conn) {
		_ = s.conn.write(lastFrames(gqlhttp.Failure(note.Errorf(note.Unavailable, "the hub is shutting down; connect again shortly"))))
		s.conn.close()
		return
	}
	// Rendering grows a stack, so the first event is sent on the one that is about to go.
	if !s.start(open, r.Header.Get("Last-Event-ID")) {
		t.leave(s)
		return
	}
	run := func() {
		defer t.leave(s)
		s.run()
	}
	if hijacked {
		go run()
	} else {
		run()
	}
}

func (t *Transport) enter(c conn) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.closed {
		t.open[c] = struct{}{}
		t.running.Add(1)
	}
	return !t.closed
}

func (t *Transport) leave(s *stream) {
	if s.source != nil {
		s.source.Close()
	}
	t.mu.Lock()
	delete(t.open, s.conn)
	t.mu.Unlock()
	s.conn.close()
	t.running.Done()
}

// Close ends every stream, and waits for that. It sends no complete event, so
// clients connect again.
func (t *Transport) Close() {
	t.mu.Lock()
	t.closed = true
	for c := range t.open {
		c.close()
	}
	t.mu.Unlock()
	t.running.Wait()
}
