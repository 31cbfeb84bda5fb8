package client

import (
	"cmp"
	"context"
	"time"

	"github.com/notewire/notewire/note"
)

// ChangeFields selects those fields of a change that every schema has, the peers'
// too. Whatever is not selected stays zero.
const ChangeFields = "event path previousPath versionId hash at"

// Change is one change. A REMOVE has only its event and path.
type Change struct {
	Event        note.Event `json:"event"`
	Path         string     `json:"path"`
	PreviousPath string     `json:"previousPath,omitempty"`
	VersionID    string     `json:"versionId,omitempty"`
	Hash         string     `json:"hash,omitempty"`
	At           time.Time  `json:"at,omitzero"`
	Actor        string     `json:"actor,omitempty"`
	// Note is the note as it is now, which may be newer than the change, or gone.
	Note *Note `json:"note,omitempty"`
}

// Page is one page of the feed.
type Page struct {
	Changes    []Change `json:"changes"`
	NextCursor string   `json:"nextCursor"`
	HasMore    bool     `json:"hasMore"`
	Reset      bool     `json:"reset"`
}

// Feed names a reader's place in the feed. Its zero value is the head.
type Feed struct {
	Cursor string
	From   note.Start
	Filter note.Filter
	// Kb reads another hub's feed through this one.
	Kb string
	// Consumer starts from the cursor that the hub keeps under this name.
	Consumer string
	// Limit is the most changes in a page. Streams have none.
	Limit int
	// Fields selects from each change; ChangeFields by default.
	Fields string
}

func (f Feed) operation() operation {
	var op operation
	op.set(true, "from", "Start!", cmp.Or(f.From, note.Now))
	op.set(true, "filter", "NoteFilter", f.Filter)
	op.set(f.Cursor != "", "cursor", "String", f.Cursor)
	op.set(f.Kb != "", "kb", "String", f.Kb)
	op.set(f.Consumer != "", "consumer", "String", f.Consumer)
	return op
}

func (f Feed) selection() string {
	return "changes { " + cmp.Or(f.Fields, ChangeFields) + " } nextCursor hasMore reset"
}

// ChangesSince returns one page. With nothing to report, the hub holds the call
// for up to wait, in whole seconds.
func (c *Client) ChangesSince(ctx context.Context, feed Feed, wait time.Duration) (Page, error) {
	op := feed.operation()
	op.set(feed.Limit != 0, "limit", "Int!", feed.Limit)
	op.set(wait >= time.Second, "waitSeconds", "Int!", int(wait/time.Second))
	var data rooted[Page]
	if err := c.do(ctx, op.document("query", "changesSince", feed.selection()), op.variables, wait, &data); err != nil {
		return Page{}, err
	}
	return data.value(), data.value().check()
}

// check refuses a page after which a reader would silently start over.
func (p Page) check() error {
	if p.NextCursor == "" {
		return note.Errorf(BadAnswer, "the hub sent a page without a cursor; check that it is a Notewire hub")
	}
	return nil
}

// Acknowledge stores a named consumer's cursor on the hub.
func (c *Client) Acknowledge(ctx context.Context, consumer, cursor string) error {
	const mutation = `mutation($consumer: String!, $cursor: String!) { acknowledge(consumer: $consumer, cursor: $cursor) }`
	return c.Do(ctx, mutation, Variables{"consumer": consumer, "cursor": cursor}, nil)
}
