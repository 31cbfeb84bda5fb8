// Package exec is the executor that gqlgen generates from the schema.
package exec

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
)

// marshalInOrder stands in for graphql.MarshalSliceConcurrently. An element is
// far less work than the goroutine that gqlgen would start for it.
func marshalInOrder(ctx context.Context, length int, _ int64, _ bool, marshal func(context.Context, int) graphql.Marshaler) graphql.Array {
	elements := make(graphql.Array, length)
	for i := range elements {
		elements[i] = marshal(graphql.WithFieldContext(ctx, &graphql.FieldContext{Index: &i}), i)
	}
	return elements
}
