package mcp

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

type changesArguments struct {
	Cursor         string      `json:"cursor,omitempty" jsonschema:"The last nextCursor, or the cursor of a write."`
	From           note.Start  `json:"from,omitempty" jsonschema:"NOW, the default, starts at the present. BEGINNING first lists every note as a CREATE. Pass the same on every call."`
	Filter         note.Filter `json:"filter,omitzero"`
	Limit          int         `json:"limit,omitempty" jsonschema:"The most changes to return; 100 by default."`
	WaitSeconds    int         `json:"waitSeconds,omitempty" jsonschema:"With nothing to report, waits this long for a change, but at most 45 s."`
	Kb             string      `json:"kb,omitempty"`
	Consumer       string      `json:"consumer,omitempty" jsonschema:"With no cursor, starts where acknowledge last left this name. Not with kb."`
	IncludeContent bool        `json:"includeContent,omitempty" jsonschema:"Adds the start of each note's present text, front matter included."`
}

type change struct {
	Event        note.Event `json:"event"`
	Path         string     `json:"path"`
	PreviousPath string     `json:"previousPath,omitempty"`
	Hash         *string    `json:"hash,omitempty" jsonschema:"Of the version that this change wrote. The note may have changed again since."`
	At           *time.Time `json:"at,omitempty"`
	Actor        string     `json:"actor,omitempty" jsonschema:"Who wrote it."`
	excerpt
}

type changesResult struct {
	Changes    []change `json:"changes"`
	NextCursor string   `json:"nextCursor"`
	HasMore    bool     `json:"hasMore" jsonschema:"More is ready: call again at once."`
	Reset      bool     `json:"reset" jsonschema:"What you knew may be wrong, since your access changed or the cursor was too old."`
}

func (c caller) changesSince(ctx context.Context, in changesArguments) (out changesResult, err error) {
	query := hub.FeedQuery{Cursor: in.Cursor, From: cmp.Or(in.From, note.Now), Filter: in.Filter, Limit: c.rows(in.Limit, 100)}
	source, err := c.feed(ctx, in, &query)
	if err != nil {
		return out, err
	}
	wait := c.wait(in.WaitSeconds)
	// A wait from the present gets a cursor first, since its page may have to be fetched again.
	if query.Cursor == "" && query.From == note.Now && wait > 0 {
		start, err := source.Changes(ctx, c.session, query, 0)
		if err != nil {
			return out, err
		}
		query.Cursor = start.NextCursor
	}
	out.Changes, err = fit(query.Limit, func(limit int) ([]change, error) {
		query.Limit = limit
		page, err := source.Changes(ctx, c.session, query, wait)
		if err != nil {
			return nil, err
		}
		wait, out = 0, changesResult{NextCursor: page.NextCursor, HasMore: page.HasMore, Reset: page.Reset}
		return c.describeChanges(ctx, page.Changes, in.IncludeContent)
	})
	if ranOut(ctx, err) && query.Cursor != "" {
		return changesResult{Changes: []change{}, NextCursor: query.Cursor}, nil
	}
	return out, err
}

// ranOut reports whether a call failed for lasting as long as a call may.
func ranOut(ctx context.Context, err error) bool {
	return err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded)
}

// feed returns the hub to read from, and gives the query a consumer's cursor.
func (c caller) feed(ctx context.Context, in changesArguments, query *hub.FeedQuery) (federation.Source, error) {
	if in.Consumer != "" {
		if in.Kb != "" {
			return nil, note.Errorf(note.BadInput, "consumer does not go with kb; keep a kb's cursor yourself")
		}
		if err := c.hub.Resume(ctx, c.session, in.Consumer, query); err != nil {
			return nil, err
		}
	}
	var detail *federation.Detail
	if in.IncludeContent {
		detail = &federation.Detail{Content: true}
	}
	return c.kbs.Source(ctx, c.session, in.Kb, detail)
}

func (c caller) describeChanges(ctx context.Context, changes []note.Change, withContent bool) ([]change, error) {
	reader, err := c.session.Reader(ctx)
	if err != nil {
		return nil, err
	}
	notes := make([]*note.Entry, len(changes))
	for i := range changes {
		notes[i] = changes[i].Note
	}
	excerpts, err := c.excerpts(ctx, withContent, notes)
	described := make([]change, len(changes))
	for i, from := range changes {
		described[i] = change{Event: from.Event, Path: from.Path, PreviousPath: from.PreviousPath, Hash: from.Hash(), At: from.At(), excerpt: excerpts[i]}
		if from.Version != nil && reader.SeesActors() {
			described[i].Actor = from.Version.Actor
		}
	}
	return described, err
}
