package graph

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/extension"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/graph/exec"
	"github.com/notewire/notewire/internal/gqlhttp"
	"github.com/notewire/notewire/internal/sse"
	"github.com/notewire/notewire/note"
)

// Schema returns the whole schema.
func Schema() *ast.Schema { return exec.NewExecutableSchema(exec.Config{}).Schema() }

// Handler serves the whole schema. Its requests must carry an auth.Session.
func (r *Resolver) Handler(streams *sse.Transport) http.Handler {
	return r.handler(Schema(), streams, gqlhttp.Transport{})
}

// PeerHandler serves the same resolvers under the peers' allowlist.
func (r *Resolver) PeerHandler() (http.Handler, error) {
	schema, _, err := federation.PeerSchema(Schema())
	if err != nil {
		return nil, err
	}
	return r.handler(schema, gqlhttp.Transport{}), nil
}

func (r *Resolver) handler(schema *ast.Schema, transports ...graphql.Transport) http.Handler {
	server := handler.New(exec.NewExecutableSchema(exec.Config{Schema: schema, Resolvers: r}))
	for _, transport := range transports {
		server.AddTransport(transport)
	}
	documents := newDocumentCache()
	server.SetQueryCache(documents)
	server.Use(bounds{limits: r.Hub.Limits(), documents: documents})
	server.Use(extension.Introspection{})
	large := newTurns()
	server.AroundResponses(func(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
		return r.withAllowance(ctx, large, next)
	})
	server.SetErrorPresenter(present)
	server.SetRecoverFunc(func(_ context.Context, cause any) error {
		return fmt.Errorf("panic in a resolver: %v\n%s", cause, debug.Stack())
	})
	return server
}

// present gives every error a code.
func present(ctx context.Context, err error) *gqlerror.Error {
	located := graphql.DefaultErrorPresenter(ctx, err)
	if located.Extensions["code"] != nil {
		// Only the path of an error about a variable says which one.
		if len(located.Path) > 1 && located.Path[0] == ast.PathName("variable") {
			located.Message = fmt.Sprintf("$%s: %s", located.Path[1:], located.Message)
		}
		return located
	}
	// A field has no Args if they failed to parse.
	if field := graphql.GetFieldContext(ctx); note.CodeOf(err) == "" && field != nil && field.Field.Field != nil && len(field.Field.Arguments) > 0 && field.Args == nil {
		err = note.Errorf(note.BadInput, "%s; correct that argument", located.Message)
	} else if cause := errors.Unwrap(located); cause != nil {
		err = cause
	}
	presented := gqlhttp.Present(err)
	presented.Path, presented.Locations = located.Path, located.Locations
	return presented
}
