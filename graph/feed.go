package graph

import (
	"cmp"
	"context"

	"github.com/notewire/notewire/graph/exec"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/sse"
	"github.com/notewire/notewire/note"
)

func (r queryResolver) ChangesSince(ctx context.Context, cursor *string, from note.Start, filter *note.Filter, limit, waitSeconds int) (*note.Page, error) {
	query := hub.FeedQuery{Cursor: orZero(cursor), From: from, Filter: orZero(filter), Limit: limit}
	return r.Hub.Changes(ctx, auth.FromContext(ctx), query, waitSeconds)
}

func (r subscriptionResolver) NoteChanges(ctx context.Context, cursor *string, from note.Start, filter *note.Filter) (<-chan *note.Page, error) {
	return subscribe[*note.Page](ctx, r.Resolver, func(lastEventID string, wake func()) (sse.Source, error) {
		query := hub.FeedQuery{Cursor: cmp.Or(lastEventID, orZero(cursor)), From: from, Filter: orZero(filter), Limit: r.Hub.Limits().MaxPageRows}
		follower, err := r.Hub.Follow(auth.FromContext(ctx), query, wake)
		if err != nil {
			return nil, err
		}
		return &pageSource{follower: follower, sharing: r.sharing(ctx), owed: true}, nil
	})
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
