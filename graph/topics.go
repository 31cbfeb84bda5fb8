package graph

import (
	"context"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
)

func (r queryResolver) Topics(ctx context.Context) ([]*hub.Topic, error) {
	return r.Hub.Topics(ctx, auth.FromContext(ctx))
}

func (r queryResolver) Consumers(ctx context.Context) ([]*hub.Consumer, error) {
	return pointers(r.Hub.Consumers(ctx, auth.FromContext(ctx)))
}

func (r mutationResolver) CreateTopic(ctx context.Context, name string, schema any) (*hub.Topic, error) {
	return r.Hub.CreateTopic(ctx, auth.FromContext(ctx), name, schema)
}

func (r mutationResolver) RemoveTopic(ctx context.Context, name string) (bool, error) {
	return r.Hub.RemoveTopic(ctx, auth.FromContext(ctx), name)
}

func (r mutationResolver) Publish(ctx context.Context, topic string, fields any, body string, idempotencyKey *string) (*hub.UpdateResult, error) {
	return r.Hub.Publish(ctx, auth.FromContext(ctx), topic, fields, body, orZero(idempotencyKey))
}

func (r mutationResolver) Acknowledge(ctx context.Context, consumer, cursor string) (bool, error) {
	return r.Hub.Acknowledge(ctx, auth.FromContext(ctx), consumer, cursor)
}

func (r mutationResolver) RemoveConsumer(ctx context.Context, name string) (bool, error) {
	return r.Hub.RemoveConsumer(ctx, auth.FromContext(ctx), name)
}
