package graph

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/sse"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// rig is a hub inside the test's process, for what cannot be seen or broken from outside.
type rig struct {
	*Resolver
	t      *testing.T
	db     *store.Store
	file   string
	key    string
	admin  *auth.Session
	server *httptest.Server
	// wake starts the bus. Until then, no stream hears of a write.
	wake func()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRig(t *testing.T, heartbeat time.Duration, http2 bool) *rig {
	ctx, limits := t.Context(), note.DefaultLimits()
	r := &rig{t: t, file: filepath.Join(t.TempDir(), "hub.db"), Resolver: &Resolver{}}
	r.db = must(store.OpenSQLite(ctx, r.file))
	r.Auth = must(auth.Open(ctx, r.db, limits, func(key string) error { r.key = key; return nil }, false))
	r.Hub = must(hub.Open(ctx, r.db, r.Auth, limits))
	r.Kbs, r.admin = federation.NewKbs(r.Auth, r.Hub), must(r.Auth.Bearer(ctx, r.key))
	var running sync.WaitGroup
	r.wake = sync.OnceFunc(func() { running.Go(func() { r.Hub.Run(ctx) }) })
	streams := sse.NewTransport(heartbeat)
	handler := r.Handler(streams)
	r.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		session := r.Auth.Anonymous()
		if token := request.Header.Get("Authorization"); token != "" {
			session = must(r.Auth.Bearer(request.Context(), token))
		}
		handler.ServeHTTP(w, request.WithContext(auth.NewContext(request.Context(), session)))
	}))
	if r.server.EnableHTTP2 = http2; http2 {
		r.server.StartTLS()
	} else {
		r.server.Start()
	}
	t.Cleanup(func() {
		streams.Close()
		r.server.Close()
		running.Wait()
		_ = r.db.Close()
	})
	return r
}

// write creates the notes prefix0.md, prefix1.md, …
func (r *rig) write(prefix string, count int, content string) {
	for start := 0; start < count; start += 1000 {
		var edits []note.Edit
		for i := start; i < min(start+1000, count); i++ {
			edits = append(edits, note.Edit{Upsert: &note.UpsertEdit{Path: fmt.Sprintf("%s%d.md", prefix, i), Content: content}})
		}
		must(r.Hub.Update(r.t.Context(), r.admin, edits, ""))
	}
}

func (r *rig) user(name string, read ...string) (token string) {
	must(r.Auth.CreateUser(r.t.Context(), r.admin, name, acl.Rules{Read: read}, false))
	return must(r.Auth.CreatePersonalToken(r.t.Context(), r.admin, name)).Secret
}

// tamper changes the database behind the hub's back.
func (r *rig) tamper(statement string) {
	db := must(sql.Open("sqlite", r.file+"?_pragma=busy_timeout(10000)"))
	defer db.Close()
	must(db.Exec(statement))
}

func (r *rig) eventually(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

type testStream struct {
	io.Closer
	lines *bufio.Reader
}

type testEvent struct {
	name, id string
	Data     struct {
		NoteChanges struct {
			Changes []struct {
				Path  string
				Actor *string
				Note  struct{ Content string }
			}
		}
	}
	Errors []struct{ Extensions map[string]any }
}

func (r *rig) subscribe(token, cursor, selection string) *testStream {
	ctx, cancel := context.WithTimeout(r.t.Context(), 3*time.Minute)
	r.t.Cleanup(cancel)
	query := url.Values{"query": {"subscription { noteChanges { changes { " + selection + " } } }"}}
	request := must(http.NewRequestWithContext(ctx, http.MethodGet, r.server.URL+"?"+query.Encode(), nil))
	request.Header = http.Header{"Accept": {"text/event-stream"}, "Authorization": {token}, "Last-Event-Id": {cursor}}
	response := must(r.server.Client().Do(request)) //nolint:bodyclose // The stream's Close does, or the end of ctx.
	return &testStream{response.Body, bufio.NewReader(response.Body)}
}

// next returns the next event, or io.EOF at the end. A malformed frame is an error.
func (s *testStream) next() (event testEvent, err error) {
	for {
		line, err := s.lines.ReadString('\n')
		if err != nil {
			return event, err
		}
		switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ":"); {
		case line == "\n" && event.name != "":
			return event, nil
		case line == "\n", line == ":\n" && event.name == "", line == "data:\n" && event.name == "complete":
		case field == "event" && event.name == "":
			event.name = strings.TrimSpace(value)
		case field == "id" && event.name == "next":
			event.id = strings.TrimSpace(value)
		case field == "data" && event.name == "next" && json.Unmarshal([]byte(value), &event) == nil:
		default:
			return event, fmt.Errorf("a malformed line: %.200q", line)
		}
	}
}

// expect reads the notes prefix0.md, prefix1.md, … in order.
func (s *testStream) expect(prefix string, count int) error {
	for got := 0; got < count; {
		event, err := s.next()
		if err != nil || len(event.Errors) > 0 {
			return fmt.Errorf("after %d changes: %v, %w", got, event.Errors, err)
		}
		for _, change := range event.Data.NoteChanges.Changes {
			if want := fmt.Sprintf("%s%d.md", prefix, got); change.Path != want {
				return fmt.Errorf("got %s, want %s", change.Path, want)
			}
			got++
		}
	}
	return nil
}
