package exec

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

// marshalInOrder is graphql.MarshalSliceConcurrently without the goroutines.
func marshalInOrder(ctx context.Context, length int, _ int64, _ bool, marshal func(context.Context, int) graphql.Marshaler) graphql.Array {
	elements := make(graphql.Array, length)
	for i := range elements {
		elements[i] = marshal(graphql.WithFieldContext(ctx, &graphql.FieldContext{Index: &i}), i)
	}
	return elements
}

// resolveNow is FieldSet.ResolveConcurrently without the goroutine. It ignores
// @defer, as a server may, so every result comes whole.
func resolveNow(ctx context.Context, object *graphql.FieldSet, i int, nonNull bool, resolve func(context.Context) graphql.Marshaler) {
	value := resolve(ctx)
	if object.Values[i] = value; nonNull && value == graphql.Null || value == graphql.RequiredNull {
		object.Invalids++
	}
}

// resolveValue is graphql.ResolveField for a value that is at hand and so cannot
// fail. Only one with fields of its own needs a context, for their errors' paths.
func resolveValue[T any](
	ctx context.Context, _ *graphql.OperationContext, field graphql.CollectedField,
	newContext func(context.Context, graphql.CollectedField) (*graphql.FieldContext, error),
	value T, marshal func(context.Context, ast.SelectionSet, T) graphql.Marshaler, _ bool,
) graphql.Marshaler {
	if len(field.Selections) > 0 {
		fieldContext, err := newContext(ctx, field)
		if err != nil {
			return graphql.Null
		}
		fieldContext.Result = value
		ctx = graphql.WithFieldContext(ctx, fieldContext)
	}
	return marshal(ctx, field.Selections, value)
}
