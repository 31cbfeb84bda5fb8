package hub

import (
	"context"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/note"
)

// One call looks at no more than this many rows, whatever it finds.
const scanRows = 10_000

// FeedQuery is what a reader asks of the feed.
type FeedQuery struct {
	Cursor string
	From   note.Start
	Filter note.Filter
	// Limit is the most changes in a page.
	Limit int
}

// request is a checked FeedQuery.
type request struct {
	cursor  note.Cursor
	from    note.Start
	matcher *note.Matcher
	limit   int
}

func (h *Hub) check(query FeedQuery) (r request, err error) {
	if err := h.limits.CheckRows("limit", query.Limit); err != nil {
		return r, err
	}
	r.from, r.limit = query.From, query.Limit
	if r.cursor, err = note.ParseCursor(query.Cursor); err != nil {
		return r, err
	}
	r.matcher, err = query.Filter.Compile(h.limits)
	return r, err
}

// pager builds one page for one reader.
type pager struct {
	request
	hub    *Hub
	reader *acl.Reader
	page   note.Page
	bytes  int
}

// feed is the one feed function. It fills page with what follows the request's
// cursor, up to the position upTo, and returns the cursor after that. It reuses
// the page's slice of changes.
func (h *Hub) feed(ctx context.Context, session *auth.Session, r request, upTo int64, page *note.Page) (note.Cursor, error) {
	for {
		reader, err := admit(ctx, session)
		if err != nil {
			return r.cursor, err
		}
		if err := h.reach(ctx, reader.ChangedAt); err != nil {
			return r.cursor, err
		}
		p := pager{request: r, hub: h, reader: reader, page: note.Page{Changes: page.Changes[:0]}}
		if err := p.fill(ctx, max(upTo, reader.ChangedAt)); err != nil {
			return r.cursor, err
		}
		// The page counts only if the access did not change while it was read.
		if still, err := session.Reader(ctx); err != nil || still != reader {
			continue
		}
		h.counts.count(&p, r.cursor)
		*page = p.page
		page.NextCursor = p.cursor.String()
		return p.cursor, nil
	}
}

func (p *pager) fill(ctx context.Context, upTo int64) error {
	if p.cursor.Position == 0 {
		return p.restart(ctx, p.from == note.Beginning)
	}
	known, err := p.hub.knows(ctx, p.cursor)
	switch {
	case err != nil:
		return err
	case !known:
		oldest, err := p.hub.store.Reader(ctx).Oldest()
		if err != nil {
			return err
		}
		p.page.Rewound = p.cursor.Position >= oldest
		return p.restart(ctx, true)
	case p.from == note.Beginning && p.cursor.Position < p.reader.ChangedAt:
		return p.restart(ctx, true)
	case p.from == note.Beginning && p.cursor.Resume != 0:
		return p.snapshot(ctx)
	}
	p.cursor.Resume = 0
	return p.replay(ctx, upTo)
}

// restart goes to the head, where a reader who keeps a copy gets a snapshot.
func (p *pager) restart(ctx context.Context, reset bool) error {
	p.cursor, p.page.Reset = p.hub.bus.Head(), reset
	if p.from == note.Now {
		return nil
	}
	return p.snapshot(ctx)
}

// add appends a change, unless the page is full. The note's size counts whether
// or not its text is selected, so that pages do not depend on the selection.
func (p *pager) add(change note.Change) bool {
	if change.Note != nil {
		p.bytes += change.Note.Size
	}
	if count := len(p.page.Changes); count == p.limit || count > 0 && p.bytes > p.hub.limits.MaxPageBytes {
		return false
	}
	p.page.Changes = append(p.page.Changes, change)
	return true
}
