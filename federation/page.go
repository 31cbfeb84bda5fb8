package federation

import (
	"encoding/json"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

const (
	// defaultRows is the schema's page size. A provider with a lower limit lowers it too.
	defaultRows = 500
	// longestPause keeps the end of an outage, or a revocation after many resets, from going unnoticed for long.
	longestPause = 5 * time.Second
)

// page returns the question for a feed's next page.
func (l link) page(feed hub.FeedQuery, detail *Detail, wait time.Duration) question[*note.Page] {
	selection := client.ChangeFields
	if detail != nil {
		selection += " note " + detail.selection()
	}
	variables := client.Variables{"from": feed.From, "filter": feed.Filter, "waitSeconds": int(wait.Seconds())}
	declarations := "$cursor: String, $from: Start!, $filter: NoteFilter, $waitSeconds: Int!"
	arguments := "cursor: $cursor, from: $from, filter: $filter, waitSeconds: $waitSeconds"
	if feed.Cursor != "" {
		variables["cursor"] = feed.Cursor
	}
	// A limit is only a most, so a greater one can be served by the default as well.
	if feed.Limit < defaultRows {
		declarations, arguments, variables["limit"] = declarations+", $limit: Int!", arguments+", limit: $limit", feed.Limit
	}
	return question[*note.Page]{
		query:     "query(" + declarations + ") { changesSince(" + arguments + ") { changes { " + selection + " } nextCursor hasMore reset } }",
		variables: variables,
		decode: func(d decoder, raw json.RawMessage) (*note.Page, error) {
			page, err := d.page(raw, feed.Cursor, min(feed.Limit, defaultRows), detail)
			if err == nil {
				page.Fetch = l.fetches.Add(1)
			}
			return page, err
		},
	}
}

// progress describes the page that followed a cursor. A first snapshot's reset was asked for.
func progress(cursor string, page *note.Page) client.Progress {
	return client.Progress{Moved: page.NextCursor != cursor, Empty: len(page.Changes) == 0, HasMore: page.HasMore, Reset: page.Reset && cursor != ""}
}
