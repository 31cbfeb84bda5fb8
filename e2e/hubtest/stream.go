package hubtest

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

// Stream reads Server-Sent Events as a browser does, but fails on what a browser
// would silently skip. It reads only when asked, so an idle one is a stalled one.
type Stream struct {
	// Response has the status and headers, and also the body if it is no stream.
	Response *Response
	// LastID is what an EventSource would send as Last-Event-ID.
	LastID string
	// Close drops the connection.
	Close func()

	answer     *http.Response
	reader     *bufio.Reader
	transcript strings.Builder
}

// Event is one dispatched event. ID is empty unless this event set one.
type Event struct {
	Name, ID string
	*Response
}

// Open runs an operation over SSE. The hub may refuse it: see Response.
func (c *Client) Open(t testing.TB, query string, vars Vars) *Stream {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(Patience, cancel).Stop()
	answer, err := transport.RoundTrip(c.With("Accept", "text/event-stream").Request(ctx, query, vars))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = answer.Body.Close() })
	s := &Stream{Close: cancel, answer: answer, reader: bufio.NewReader(answer.Body)}
	var body []byte
	if !strings.HasPrefix(answer.Header.Get("Content-Type"), "text/event-stream") {
		if body, err = io.ReadAll(answer.Body); err != nil {
			t.Fatal(err)
		}
	}
	s.Response = newResponse(answer, string(body))
	return s
}

// Subscribe opens noteChanges. Its first page is still to be read.
func (c *Client) Subscribe(t testing.TB, feed Feed) *Stream {
	t.Helper()
	query, vars := feed.Subscription()
	return c.Open(t, query, vars)
}

// Listen opens noteChanges and reads its first page, which must be empty.
func (c *Client) Listen(t testing.TB, feed Feed) *Stream {
	t.Helper()
	s := c.Subscribe(t, feed)
	s.Page(t).Changes.Want(t, "")
	return s
}

// Transcript returns all that was read, for asserting what is absent.
func (s *Stream) Transcript() string { return s.transcript.String() }

// ErrEnded is what Read returns once the connection has ended, in whatever way.
var ErrEnded = errors.New("the stream ended")

// Read returns the next event.
func (s *Stream) Read() (Event, error) {
	timer := time.AfterFunc(Patience, s.Close)
	event, err := s.read()
	if !timer.Stop() {
		return Event{}, errors.New("gave up waiting for an event")
	}
	return event, err
}

func (s *Stream) read() (Event, error) {
	var event Event
	var data []string
	for {
		line, err := s.reader.ReadString('\n')
		s.transcript.WriteString(line)
		if err != nil {
			return Event{}, fmt.Errorf("%w (%w) after %s", ErrEnded, err, s.Response)
		}
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		field, value, _ := strings.Cut(line, ":")
		value = strings.TrimPrefix(value, " ")
		switch {
		case strings.ContainsAny(line, "\r\x00") || !utf8.ValidString(line):
			return Event{}, fmt.Errorf("a browser would misread the line %.200q", line)
		case line == "" && event.Name == "" && event.ID == "" && data == nil:
		case line == "" && (data == nil || event.Name != "next" && event.Name != "complete"):
			return Event{}, fmt.Errorf("clients would skip or reject the event %q with the data %.200q", event.Name, data)
		case line == "":
			if event.ID != "" {
				s.LastID = event.ID
			}
			event.Response = newResponse(s.answer, strings.Join(data, "\n"))
			return event, nil
		case field == "": // a comment
		case field == "event":
			event.Name = value
		case field == "data":
			data = append(data, value)
		case field == "id" && value != "":
			event.ID = value
		case field != "retry":
			return Event{}, fmt.Errorf("unknown line %.200q", line)
		}
	}
}

// Next returns the next event, which must come.
func (s *Stream) Next(t testing.TB) Event {
	t.Helper()
	event, err := s.Read()
	if err != nil {
		t.Fatal(err)
	}
	return event
}

// AwaitComment waits until a comment comes, which must be before any event.
func (s *Stream) AwaitComment(t testing.TB) {
	t.Helper()
	defer time.AfterFunc(Patience, s.Close).Stop()
	line, err := "\n", error(nil)
	for line == "\n" {
		line, err = s.reader.ReadString('\n')
	}
	if !strings.HasPrefix(line, ":") {
		t.Fatalf("want a comment, got %q (%v)", line, err)
	}
}

// Rest reads events until the hub ends the stream.
func (s *Stream) Rest(t testing.TB) (events []Event) {
	t.Helper()
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); {
		event, err := s.Read()
		if errors.Is(err, ErrEnded) {
			return events
		}
		if err != nil {
			t.Fatal(err)
		}
		events = append(events, event)
	}
	t.Fatal("the stream does not end")
	return nil
}

// Page returns the page in an event, whose id must be its cursor.
func (e Event) Page(t testing.TB) Page {
	t.Helper()
	page := Value[Page](t, e.Response)
	if e.Name != "next" || e.ID == "" || e.ID != page.NextCursor {
		t.Fatalf("the event %q has the id %q, and the cursor %q", e.Name, e.ID, page.NextCursor)
	}
	return page
}

// Page returns the next page.
func (s *Stream) Page(t testing.TB) Page {
	t.Helper()
	return s.Next(t).Page(t)
}

// Until returns the changes up to the end of the page that names a path. A note
// written last thus shows that nothing else is on its way.
func (s *Stream) Until(t testing.TB, path string) (changes Changes) {
	t.Helper()
	Eventually(t, path+" arrives", func() bool {
		for page := s.Page(t); len(page.Changes) > 0; page = s.Page(t) {
			changes = append(changes, page.Changes...)
			for _, change := range page.Changes {
				if change.Path == path {
					return true
				}
			}
		}
		return false
	})
	return changes
}
