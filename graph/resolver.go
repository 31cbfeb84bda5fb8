// Package graph is the GraphQL API: resolvers that only delegate, and the
// bounds on what one operation may ask.
package graph

import (
	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/graph/exec"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/live"
	"github.com/notewire/notewire/internal/watch"
)

// Resolver is what the resolvers delegate to.
type Resolver struct {
	Hub     *hub.Hub
	Auth    *auth.Service
	Kbs     *federation.Kbs
	Live    *live.Queries
	Watches *watch.Service
	// PublicURL is where others reach this hub, with no slash at the end.
	PublicURL string
}

type (
	queryResolver        struct{ *Resolver }
	mutationResolver     struct{ *Resolver }
	subscriptionResolver struct{ *Resolver }
)

// Query returns the resolvers of reads.
func (r *Resolver) Query() exec.QueryResolver { return queryResolver{r} }

// Mutation returns the resolvers of writes.
func (r *Resolver) Mutation() exec.MutationResolver { return mutationResolver{r} }

// Subscription returns the resolvers of streams.
func (r *Resolver) Subscription() exec.SubscriptionResolver { return subscriptionResolver{r} }

// orZero returns an optional argument, or its zero value.
func orZero[T any](optional *T) (value T) {
	if optional != nil {
		return *optional
	}
	return value
}

// orNil returns an optional result, which is null for the zero value.
func orNil[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// values returns what a list argument's elements point to.
func values[T any](list []*T) []T {
	result := make([]T, len(list))
	for i, element := range list {
		result[i] = *element
	}
	return result
}

// pointers returns a list result in the form that gqlgen takes.
func pointers[T any](list []T, err error) ([]*T, error) {
	result := make([]*T, len(list))
	for i := range list {
		result[i] = &list[i]
	}
	return result, err
}
