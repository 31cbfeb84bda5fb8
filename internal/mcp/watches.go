package mcp

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/watch"
	"github.com/notewire/notewire/note"
)

type createWatchArguments struct {
	Name            string             `json:"name" jsonschema:"A name that none of your other watches has."`
	Filter          *note.Filter       `json:"filter,omitempty"`
	Where           []*note.FieldMatch `json:"where,omitempty"`
	Events          []note.Event       `json:"events,omitempty" jsonschema:"Only these kinds of change. By default, all."`
	Kb              *string            `json:"kb,omitempty"`
	DebounceSeconds int                `json:"debounceSeconds,omitempty" jsonschema:"Changes within this time come as one fire; 60 by default."`
	Cadence         note.Cadence       `json:"cadence,omitempty" jsonschema:"IMMEDIATE by default. The others make a digest."`
	Webhook         *string            `json:"webhook,omitempty" jsonschema:"The name of a webhook that an admin has registered, to call in place of an inbox."`
	Users           []string           `json:"users,omitempty" jsonschema:"The users whose inboxes get the fires, in place of yours."`
}

type watchSummary struct {
	ID      string            `json:"id"`
	Name    string            `json:"name"`
	Status  note.WatchStatus  `json:"status" jsonschema:"ACTIVE, PAUSED or SUSPENDED."`
	Reason  string            `json:"reason,omitempty" jsonschema:"Why it is not active."`
	Filter  note.Filter       `json:"filter,omitzero"`
	Where   []note.FieldMatch `json:"where,omitempty"`
	Events  []note.Event      `json:"events,omitempty"`
	Kb      string            `json:"kb,omitempty"`
	Cadence note.Cadence      `json:"cadence"`
	Webhook string            `json:"webhook,omitempty"`
	Users   []string          `json:"users,omitempty"`
}

func summariseWatch(w *store.Watch) watchSummary {
	shown := watchSummary{
		ID: w.ID, Name: w.Name, Status: w.Status, Reason: w.Reason,
		Filter: w.Filter, Where: w.Where, Events: w.Events, Kb: w.Kb, Cadence: w.Cadence, Webhook: w.Webhook,
	}
	for _, user := range w.Users {
		shown.Users = append(shown.Users, user.Name)
	}
	return shown
}

func (c caller) createWatch(ctx context.Context, in createWatchArguments) (watchSummary, error) {
	in.DebounceSeconds = cmp.Or(in.DebounceSeconds, watch.DefaultDebounceSeconds)
	created, err := c.watches.Create(ctx, c.session, watch.Input(in))
	if err != nil {
		return watchSummary{}, err
	}
	return summariseWatch(created), nil
}

type pageArguments struct {
	After string `json:"after,omitempty" jsonschema:"The id of the last item on the page before."`
}

// following returns the items after the one with an id, or all for "".
func following[T any](items []T, after string, id func(T) string) ([]T, error) {
	at := slices.IndexFunc(items, func(item T) bool { return id(item) == after })
	if at < 0 && after != "" {
		return nil, note.Errorf(note.BadCursor, "nothing in the list has the id %.60q any more; call again without after", after)
	}
	return items[at+1:], nil
}

type watchesResult struct {
	Watches []watchSummary `json:"watches"`
	HasMore bool           `json:"hasMore"`
}

func (c caller) listWatches(ctx context.Context, in pageArguments) (watchesResult, error) {
	found, err := c.watches.List(ctx, c.session, false)
	if err == nil {
		found, err = following(found, in.After, func(w *store.Watch) string { return w.ID })
	}
	watches := make([]watchSummary, len(found))
	for i, w := range found {
		watches[i] = summariseWatch(w)
	}
	shown := fitting(watches)
	return watchesResult{Watches: watches[:shown], HasMore: shown < len(watches)}, err
}

type deleteWatchArguments struct {
	ID string `json:"id" jsonschema:"The watch's id or name."`
}

type deleteResult struct {
	Deleted bool `json:"deleted" jsonschema:"False if there was no such watch."`
}

func (c caller) deleteWatch(ctx context.Context, in deleteWatchArguments) (deleteResult, error) {
	deleted, err := c.watches.Delete(ctx, c.session, in.ID)
	return deleteResult{deleted}, err
}

type inboxArguments struct {
	pageArguments
	First int `json:"first,omitempty" jsonschema:"The most fires to return; 20 by default."`
}

type fire struct {
	ID        string    `json:"id"`
	At        time.Time `json:"at"`
	Watch     string    `json:"watch" jsonschema:"The name of its watch."`
	Owner     string    `json:"owner" jsonschema:"Who made and named that watch."`
	Kb        string    `json:"kb,omitempty" jsonschema:"The remote knowledge base that the paths are in."`
	Changes   []change  `json:"changes"`
	Truncated bool      `json:"truncated,omitempty" jsonschema:"There were more changes than are listed."`
	Reset     bool      `json:"reset,omitempty" jsonschema:"Changes may be missing."`
}

type inboxResult struct {
	Fires   []fire `json:"fires" jsonschema:"Newest first."`
	HasMore bool   `json:"hasMore"`
}

func (c caller) readInbox(ctx context.Context, in inboxArguments) (out inboxResult, err error) {
	first, most := c.rows(in.First, 20), c.hub.Limits().MaxPageRows
	if err := c.hub.Limits().CheckRows("first", first); err != nil {
		return out, err
	}
	if in.After == "" {
		most = min(most, first+1)
	}
	found, err := c.watches.Inbox(ctx, c.session, most)
	if err == nil {
		found, err = following(found, in.After, func(f watch.Fire) string { return f.ID })
	}
	if err != nil {
		return out, err
	}
	fires := make([]fire, min(first, len(found)))
	for i, f := range found[:len(fires)] {
		changes, err := c.describeChanges(ctx, f.Changes, false)
		if err != nil {
			return out, err
		}
		shown := fitting(changes)
		fires[i] = fire{ID: f.ID, At: f.At, Watch: f.Watch.Name, Owner: f.Watch.Owner.Name, Kb: f.Watch.Kb, Changes: changes[:shown], Truncated: f.Truncated || shown < len(changes), Reset: f.Reset}
	}
	shown := fitting(fires)
	return inboxResult{Fires: fires[:shown], HasMore: shown < len(found)}, nil
}
