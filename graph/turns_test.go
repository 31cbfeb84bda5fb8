package graph

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/notewire/notewire/internal/auth"
)

func TestAPageTakesOneTurnOnceItsEmbedsAreLarge(t *testing.T) {
	t.Parallel()
	r := newRig(t, time.Minute, false)
	r.write("part", 1, strings.Repeat("word ", largeParseBytes/15))
	r.write("short", 1, "![[part0]]")
	r.write("long", 1, strings.Repeat("![[part0]]\n\n", 6))
	for path, want := range map[string]int{"short0.md": 0, "long0.md": 1} {
		a := &allowance{limit: largeAnswerBytes, turns: newTurns()}
		ctx := context.WithValue(auth.NewContext(t.Context(), r.admin), allowanceKey{}, a)
		ctx = graphql.WithFieldContext(ctx, &graphql.FieldContext{Field: graphql.CollectedField{Field: &ast.Field{Name: "html"}}})
		must(noteResolver{r.Resolver}.HTML(ctx, must(r.Hub.Note(ctx, r.admin, path))))
		if got := len(a.turns.signedIn); got != want {
			t.Errorf("%s takes %d turns, want %d", path, got, want)
		}
	}
}
