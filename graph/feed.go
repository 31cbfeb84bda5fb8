package graph

import (
	"cmp"
	"context"

	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/graph/exec"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/sse"
	"github.com/notewire/notewire/note"
)

func (r queryResolver) ChangesSince(ctx context.Context, cursor *string, from note.Start, filter *note.Filter, limit, waitSeconds int, kb, consumer *string) (*note.Page, error) {
	query := hub.FeedQuery{Cursor: orZero(cursor), From: from, Filter: orZero(filter), Limit: r.pageSize(ctx, "limit", limit)}
	source, err := r.feed(ctx, &query, kb, consumer)
	if err != nil {
		return nil, err
	}
	return source.Changes(ctx, auth.FromContext(ctx), query, waitSeconds)
}

func (r subscriptionResolver) NoteChanges(ctx context.Context, cursor *string, from note.Start, filter *note.Filter, kb, consumer *string) (<-chan *note.Page, error) {
	return subscribe[*note.Page](ctx, r.Resolver, func(lastEventID string, wake func()) (sse.Source, error) {
		query := hub.FeedQuery{Cursor: cmp.Or(lastEventID, orZero(cursor)), From: from, Filter: orZero(filter), Limit: r.Hub.Limits().MaxPageRows}
		source, err := r.feed(ctx, &query, kb, consumer)
		if err != nil {
			return nil, err
		}
		feed, err := source.Follow(auth.FromContext(ctx), query, wake)
		if err != nil {
			return nil, err
		}
		return &pageSource{feed: feed, sharing: r.sharing(ctx), owed: true}, nil
	})
}

// feed returns the hub that a feed call goes to, and gives the query a consumer's cursor.
func (r *Resolver) feed(ctx context.Context, query *hub.FeedQuery, kb, consumer *string) (federation.Source, error) {
	if consumer != nil {
		if orZero(kb) != "" {
			return nil, note.Errorf(note.BadInput, "a consumer cannot follow a kb, since this hub cannot order another's cursors; keep the cursor yourself")
		}
		if err := r.Hub.Resume(ctx, auth.FromContext(ctx), *consumer, query); err != nil {
			return nil, err
		}
	}
	return r.source(ctx, kb)
}

type changeResolver struct{}

// Change returns the resolvers of a change's fields.
func (*Resolver) Change() exec.ChangeResolver { return changeResolver{} }

func (changeResolver) Actor(ctx context.Context, change *note.Change) (*string, error) {
	if change.Version == nil {
		return nil, nil
	}
	return actor(ctx, change.Version.Actor)
}
