package graph

import (
	"context"
	"runtime"

	"github.com/99designs/gqlgen/graphql"

	"github.com/notewire/notewire/internal/auth"
)

const (
	// An answer that reads or holds more than this is large.
	largeAnswerBytes = 4 << 20
	// So is one that parses more markdown than this at once, which takes a hundred times its size.
	largeParseBytes = 32 << 10
)

// turns lets a few large answers be rendered at a time. More would be no faster,
// and each holds its text several times over. Anonymous callers queue apart.
type turns struct{ anonymous, signedIn chan struct{} }

func newTurns() turns {
	count := max(4, runtime.GOMAXPROCS(0))
	return turns{make(chan struct{}, count), make(chan struct{}, count)}
}

// awaitTurn holds up an answer that has just become large, by a field of so many
// bytes. a.mu must be held.
func (a *allowance) awaitTurn(ctx context.Context, bytes int) error {
	large := max(a.spent, a.loaded) > largeAnswerBytes || bytes > largeParseBytes && parses(graphql.GetFieldContext(ctx))
	if a.turn != nil || !large {
		return nil
	}
	line := a.turns.signedIn
	if auth.FromContext(ctx).Credential() == "" {
		line = a.turns.anonymous
	}
	select {
	case line <- struct{}{}:
		a.turn = line
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// awaitTurnFor is awaitTurn for a field that has grown to so many bytes, which are spent already.
func awaitTurnFor(ctx context.Context, bytes int) error {
	a := ctx.Value(allowanceKey{}).(*allowance)
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.awaitTurn(ctx, bytes)
}

func parses(field *graphql.FieldContext) bool {
	return field.Field.Field != nil && (field.Field.Name == "html" || field.Field.Name == "links")
}

func (a *allowance) endTurn() {
	if a.turn != nil {
		<-a.turn
	}
}
