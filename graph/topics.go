package graph

import (
	"context"

	"github.com/notewire/notewire/graph/exec"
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

type consumerResolver struct{ *Resolver }

// Consumer returns the resolvers of a consumer's fields.
func (r *Resolver) Consumer() exec.ConsumerResolver { return consumerResolver{r} }

// lag spends so much that one response can show each of a reader's consumers in
// full, but aliases cannot multiply the work.
func (r consumerResolver) lag(ctx context.Context, consumer *hub.Consumer) (hub.Lag, error) {
	if err := spend(ctx, r.Hub.Limits().MaxPageBytes/r.Hub.Limits().MaxConsumers); err != nil {
		return hub.Lag{}, err
	}
	return consumer.CountLag()
}

func (r consumerResolver) Lag(ctx context.Context, consumer *hub.Consumer) (int, error) {
	lag, err := r.lag(ctx, consumer)
	return lag.Changes, err
}

func (r consumerResolver) LagIsPartial(ctx context.Context, consumer *hub.Consumer) (bool, error) {
	lag, err := r.lag(ctx, consumer)
	return lag.Partial, err
}

func (r consumerResolver) Reset(ctx context.Context, consumer *hub.Consumer) (bool, error) {
	lag, err := r.lag(ctx, consumer)
	return lag.Reset, err
}
