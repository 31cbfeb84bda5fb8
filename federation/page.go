package federation

import (
	"context"
	"encoding/json"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

// pageCall is a call of a kb's changesSince.
type pageCall struct {
	query     string
	variables client.Variables
	decode    func(decoder, json.RawMessage) (*note.Page, error)
}

func (l link) pageCall(feed hub.FeedQuery, detail *Detail, wait time.Duration) pageCall {
	selection := client.ChangeFields
	if detail != nil {
		selection += " note " + detail.selection()
	}
	variables := client.Variables{"from": feed.From, "filter": feed.Filter, "limit": feed.Limit, "waitSeconds": int(wait.Seconds())}
	if feed.Cursor != "" {
		variables["cursor"] = feed.Cursor
	}
	return pageCall{
		query: "query($cursor: String, $from: Start!, $filter: NoteFilter, $limit: Int!, $waitSeconds: Int!) {" +
			" changesSince(cursor: $cursor, from: $from, filter: $filter, limit: $limit, waitSeconds: $waitSeconds) {" +
			" changes { " + selection + " } nextCursor hasMore reset } }",
		variables: variables,
		decode: func(d decoder, raw json.RawMessage) (*note.Page, error) {
			page, err := d.page(raw, feed.Cursor, feed.Limit, detail)
			if err == nil {
				page.Fetch = l.fetches.Add(1)
			}
			return page, err
		},
	}
}

// page fetches what is ready now, together with all who ask the same in this epoch.
func (l link) page(ctx context.Context, epoch string, feed hub.FeedQuery, detail *Detail) (*note.Page, error) {
	c := l.pageCall(feed, detail, 0)
	return call(ctx, l, epoch, c.query, c.variables, c.decode)
}
