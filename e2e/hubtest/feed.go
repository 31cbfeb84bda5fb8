package hubtest

import (
	"cmp"
	"context"
	"net/http/httptrace"
	"strings"
	"sync"
	"testing"
)

// ChangeFields is what a Feed selects of each change, unless it says otherwise.
const ChangeFields = "event path previousPath versionId hash at note { id path content hash versionId }"

// Feed holds the arguments of changesSince and noteChanges. Zero values are left out.
type Feed struct {
	Cursor string
	From   string
	Filter Vars
	// Limit and Wait are for polls only.
	Limit, Wait int
	Fields      string
}

// Page is one page of the feed.
type Page struct {
	Changes        Changes
	NextCursor     string
	HasMore, Reset bool
}

// Change is one change. A null reads as "".
type Change struct {
	Event, Path, PreviousPath, VersionID, Hash, At, Actor string
	Note                                                  *Note
}

// Changes print like "CREATE a.md, MOVE a.md>b.md".
type Changes []Change

func (cs Changes) String() string {
	parts := make([]string, len(cs))
	for i, c := range cs {
		if c.PreviousPath != "" {
			c.Path = c.PreviousPath + ">" + c.Path
		}
		parts[i] = c.Event + " " + c.Path
	}
	return strings.Join(parts, ", ")
}

// Want fails the test unless the changes print as given.
func (cs Changes) Want(t testing.TB, want string) {
	t.Helper()
	if got := cs.String(); got != want {
		t.Fatalf("got the changes [%.600s], want [%.600s]", got, want)
	}
}

// Query returns the changesSince operation.
func (f Feed) Query() (string, Vars) {
	return `query($cursor: String, $from: Start! = NOW, $filter: NoteFilter, $limit: Int! = 500, $wait: Int! = 0) {
		changesSince(cursor: $cursor, from: $from, filter: $filter, limit: $limit, waitSeconds: $wait) ` + f.selection() + `}`, f.vars()
}

// Subscription returns the noteChanges operation.
func (f Feed) Subscription() (string, Vars) {
	f.Limit, f.Wait = 0, 0
	return `subscription($cursor: String, $from: Start! = NOW, $filter: NoteFilter) {
		noteChanges(cursor: $cursor, from: $from, filter: $filter) ` + f.selection() + `}`, f.vars()
}

func (f Feed) selection() string {
	return "{ nextCursor hasMore reset changes { " + cmp.Or(f.Fields, ChangeFields) + " } }"
}

func (f Feed) vars() Vars {
	vars := Vars{"filter": f.Filter}
	for name, value := range (Vars{"cursor": f.Cursor, "from": f.From, "limit": f.Limit, "wait": f.Wait}) {
		if value != "" && value != 0 {
			vars[name] = value
		}
	}
	return vars
}

// Ask calls changesSince, which may be refused.
func (c *Client) Ask(t testing.TB, feed Feed) *Response {
	t.Helper()
	query, vars := feed.Query()
	return c.Do(t, query, vars)
}

// Poll returns one page.
func (c *Client) Poll(t testing.TB, feed Feed) Page {
	t.Helper()
	return Value[Page](t, c.Ask(t, feed))
}

// Head returns the cursor at the end of the log.
func (c *Client) Head(t testing.TB) string {
	t.Helper()
	return c.Poll(t, Feed{Limit: 1}).NextCursor
}

// Drain polls until no more is ready, and returns the pages as one.
func (c *Client) Drain(t testing.TB, feed Feed) (all Page) {
	t.Helper()
	for {
		page := c.Poll(t, feed)
		if page.HasMore && page.NextCursor == feed.Cursor {
			t.Fatalf("a page says hasMore and does not advance: %+v", page)
		}
		all = Page{Changes: append(all.Changes, page.Changes...), NextCursor: page.NextCursor, Reset: all.Reset || page.Reset}
		if !page.HasMore {
			return all
		}
		feed.Cursor, feed.Wait = page.NextCursor, 0
	}
}

// Park starts a long-poll, by default one that outlasts Patience, and returns
// a function that waits for its answer. The hub has most likely parked it by
// then, but a test must also pass if it has not.
func (c *Client) Park(t testing.TB, feed Feed) (answer func() *Response) {
	t.Helper()
	feed.Wait = cmp.Or(feed.Wait, 55)
	query, vars := feed.Query()
	sent, markSent := context.WithCancel(t.Context())
	trace := &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { markSent() }}
	result := sync.OnceValues(func() (*Response, error) {
		defer markSent()
		return send(c.Request(httptrace.WithClientTrace(t.Context(), trace), query, vars))
	})
	go func() { _, _ = result() }()
	<-sent.Done()
	c.Ask(t, Feed{Cursor: feed.Cursor, Fields: feed.Fields}) // Like work that starts later should end later.
	return func() *Response {
		t.Helper()
		response, err := result()
		if err != nil {
			t.Fatal(err)
		}
		return response
	}
}
