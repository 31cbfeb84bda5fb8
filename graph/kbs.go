package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/auth"
)

func (r queryResolver) Kbs(ctx context.Context) ([]*federation.Kb, error) {
	return r.Resolver.Kbs.List(ctx, auth.FromContext(ctx))
}

func (r mutationResolver) AddKb(ctx context.Context, name, invite string, allowHTTP bool) (*federation.Kb, error) {
	return r.Kbs.Add(ctx, auth.FromContext(ctx), name, invite, allowHTTP)
}

func (r mutationResolver) RemoveKb(ctx context.Context, name string) (bool, error) {
	return r.Kbs.Remove(ctx, auth.FromContext(ctx), name)
}

// source returns the hub that the present field reads from.
func (r *Resolver) source(ctx context.Context, kb *string) (federation.Source, error) {
	var detail *federation.Detail
	if kb != nil {
		detail = selectedDetail(ctx)
	}
	return r.Kbs.Source(ctx, auth.FromContext(ctx), orZero(kb), detail)
}

// selectedDetail returns what the present field selects of its notes, or nil if
// it selects no note.
func selectedDetail(ctx context.Context) (detail *federation.Detail) {
	addDetail(graphql.GetOperationContext(ctx), graphql.GetFieldContext(ctx).Field, &detail)
	return detail
}

func addDetail(operation *graphql.OperationContext, parent graphql.CollectedField, into **federation.Detail) {
	isNote := parent.Definition.Type.Name() == "Note"
	if isNote && *into == nil {
		*into = &federation.Detail{}
	}
	for _, field := range graphql.CollectFields(operation, parent.Selections, []string{parent.Definition.Type.Name()}) {
		switch detail := *into; {
		case !isNote:
			addDetail(operation, field, into)
		case field.Name == "content":
			detail.Content = true
		case field.Name == "fields" || field.Name == "warnings":
			detail.Fields = true
		case field.Name == "html":
			detail.HTML = true
		case field.Name == "links":
			addDetail(operation, field, &detail.Links)
		case field.Name == "backlinks":
			addDetail(operation, field, &detail.Backlinks)
		}
	}
}
