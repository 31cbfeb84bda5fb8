package graph

import (
	"context"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/live"
	"github.com/notewire/notewire/internal/sse"
	"github.com/notewire/notewire/note"
)

func (r subscriptionResolver) LiveNotes(ctx context.Context, filter *note.Filter, where []*note.FieldMatch, orderBy note.Order, first int) (<-chan *hub.List, error) {
	return subscribe[*hub.List](ctx, r.Resolver, func(_ string, wake func()) (sse.Source, error) {
		query := hub.ListQuery{Filter: orZero(filter), Where: values(where), Order: orderBy, First: r.pageSize(ctx, "first", first)}
		subscription, err := r.Live.Subscribe(auth.FromContext(ctx), query, wake)
		if err != nil {
			return nil, err
		}
		return &listSource{subscription, r.sharing(ctx)}, nil
	})
}

// listSource makes an event of each new result of a live query.
type listSource struct {
	*live.Subscription
	sharing sharing
}

func (s *listSource) Drain(ctx context.Context, _ bool, send func(sse.Event) error) error {
	result, err := s.Next(ctx)
	if result == nil {
		return err
	}
	key, err := s.sharing.prefix(ctx, nil)
	if err != nil {
		return err
	}
	return send(sse.Event{Value: result.List, Key: append(key, result.Fingerprint[:]...)})
}
