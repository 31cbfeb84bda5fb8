package client_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

// call is one request to a mock hub.
type call struct {
	http.ResponseWriter `json:"-"`
	request             *http.Request
	number              int // from 1
	Query               string
	Variables           struct {
		Cursor, From string
		WaitSeconds  int
	}
}

// mockHub serves real HTTP over in-memory connections, so that it runs on fake time.
func mockHub(t *testing.T, answer func(*call)) *client.Client {
	t.Helper()
	var (
		mutex sync.Mutex
		calls int
	)
	listener := &pipeListener{connections: make(chan net.Conn), closed: make(chan struct{})}
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		calls++
		c := &call{ResponseWriter: w, request: r, number: calls}
		mutex.Unlock()
		if err := json.NewDecoder(r.Body).Decode(c); err != nil {
			t.Errorf("request body: %v", err)
		}
		answer(c)
	})}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return &client.Client{Endpoint: "http://hub.test/graphql", HTTP: &http.Client{Transport: &http.Transport{DialContext: listener.dial}}}
}

type pipeListener struct {
	connections chan net.Conn
	closed      chan struct{}
}

func (l *pipeListener) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case l.connections <- far:
		return near, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case connection := <-l.connections:
		return connection, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error   { close(l.closed); return nil }
func (l *pipeListener) Addr() net.Addr { return &net.TCPAddr{} }

func (c *call) streams() bool { return strings.HasPrefix(c.Query, "subscription") }

// send writes bytes and flushes them.
func (c *call) send(text string) {
	if c.streams() {
		c.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	}
	_, _ = fmt.Fprint(c, text)
	_ = http.NewResponseController(c.ResponseWriter).Flush()
}

// reply sends a GraphQL response in the form that the call asked for.
func (c *call) reply(response string) {
	if c.streams() {
		response = "event: next\ndata: " + response + "\n\n"
	}
	c.send(response)
}

func (c *call) page(page client.Page) {
	field := "changesSince"
	if c.streams() {
		field = "noteChanges"
	}
	response, _ := json.Marshal(map[string]any{"data": map[string]any{field: page}})
	c.reply(string(response))
}

// hold keeps the call open for so long, and reports whether the client stayed.
func (c *call) hold(duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-c.request.Context().Done():
		return false
	}
}

func failure(code note.Code) string {
	return `{"errors":[{"message":"it went wrong","extensions":{"code":"` + string(code) + `"}}],"data":null}`
}

// pageOf makes a page that creates the paths.
func pageOf(cursor string, paths ...string) client.Page {
	page := client.Page{NextCursor: cursor}
	for _, path := range paths {
		page.Changes = append(page.Changes, client.Change{Event: note.Create, Path: path})
	}
	return page
}

var errEnough = errors.New("enough")

// followed is what one Follow saw.
type followed struct {
	paths    []string
	troubles []string
	pauses   []time.Duration
	err      error
}

// follow runs until a note named "last" comes, for an hour at most.
func follow(t *testing.T, hub *client.Client, following client.Following) (result followed) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	following.Report = func(trouble error, pause time.Duration) {
		result.troubles, result.pauses = append(result.troubles, fmt.Sprint(trouble)), append(result.pauses, pause)
	}
	result.err = hub.Follow(ctx, following, func(page client.Page) error {
		for _, change := range page.Changes {
			if result.paths = append(result.paths, change.Path); change.Path == "last" {
				return errEnough
			}
		}
		return nil
	})
	return result
}

func (f followed) mustHave(t *testing.T, paths string) {
	t.Helper()
	if got := strings.Join(f.paths, " "); got != paths || !errors.Is(f.err, errEnough) {
		t.Fatalf("got %q and %v, want %q; troubles: %q", got, f.err, paths, f.troubles)
	}
}
