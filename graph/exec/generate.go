// Package exec is the executor that gqlgen generates from the schema.
//
// gqlgen assumes that any field may be slow, and gives each a context, and each
// list element and resolver a goroutine. Here nearly all are a read from memory,
// and that bookkeeping would be most of a page's cost. So after generating, gofmt
// points those calls at the stand-ins in this package. What is written, and how, is
// still gqlgen's.
package exec

//go:generate go tool gqlgen generate
//go:generate gofmt -w -r "graphql.MarshalSliceConcurrently -> marshalInOrder" generated.go
//go:generate gofmt -w -r "o.ResolveConcurrently(c, d, i, p, n, f) -> resolveNow(ctx, o, i, n, f)" generated.go
//go:generate gofmt -w -r "graphql.NewDeferredGroup(c) -> graphql.DeferredGroup{}" generated.go
//go:generate gofmt -w -r "graphql.ResolveField(c, o, f, i, func(ctx context.Context) (any, error) { return v, nil }, nil, m, p, n) -> resolveValue(c, o, f, i, v, m, n)" generated.go
//go:generate gofmt -w -r "data.MarshalGQL(&buf) -> marshalInto(ctx, &buf, data)" generated.go
