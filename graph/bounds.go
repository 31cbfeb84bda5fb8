package graph

import (
	"context"
	"fmt"
	"strconv"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/lexer"

	"github.com/notewire/notewire/internal/gqlhttp"
	"github.com/notewire/notewire/note"
)

const (
	// A root field may scan the whole catalog.
	rootFieldCost = 1000
	// A list of notes without a size of its own is taken to be this long. The
	// allowance bounds what it really is.
	assumedLinks = 10
	// So is a list of changes.
	assumedPageRows = 500
)

// bounds refuses an operation that is too big: by its text before it is parsed,
// and by its depth and cost before it runs.
type bounds struct {
	limits    note.Limits
	documents documentCache
}

func (bounds) ExtensionName() string                   { return "Bounds" }
func (bounds) Validate(graphql.ExecutableSchema) error { return nil }

func (b bounds) MutateOperationParameters(ctx context.Context, params *graphql.RawParams) *gqlerror.Error {
	if err := note.CheckLimit("the query's size in bytes", len(params.Query), b.limits.MaxQueryBytes, "max-query-bytes"); err != nil {
		return gqlhttp.Present(err)
	}
	if _, known := b.documents.Get(ctx, params.Query); known {
		return nil
	}
	tokens, source := 0, lexer.New(&ast.Source{Input: params.Query})
	for token, err := source.ReadToken(); err == nil && token.Kind != lexer.EOF; token, err = source.ReadToken() {
		tokens++
	}
	if err := note.CheckLimit("the number of tokens in the query", tokens, b.limits.MaxQueryTokens, "max-query-tokens"); err != nil {
		return gqlhttp.Present(err)
	}
	return nil
}

func (b bounds) MutateOperationContext(_ context.Context, operation *graphql.OperationContext) *gqlerror.Error {
	m := meter{limits: b.limits, variables: operation.Variables}
	if err := m.measure(operation.Operation.SelectionSet, 1, 1); err != nil {
		return gqlhttp.Present(err)
	}
	return nil
}

// meter adds up the fields that an operation may return.
type meter struct {
	limits    note.Limits
	variables map[string]any
	cost      int
}

// measure counts selections that are answered `times` times. It stops at the
// limit, so fragments that multiply cannot keep it long.
func (m *meter) measure(selections ast.SelectionSet, depth, times int) error {
	for _, selection := range selections {
		var err error
		switch s := selection.(type) {
		case *ast.Field:
			err = m.measureField(s, depth, times)
		case *ast.InlineFragment:
			m.cost++
			err = m.measure(s.SelectionSet, depth, times)
		case *ast.FragmentSpread:
			m.cost++
			err = m.measure(s.Definition.SelectionSet, depth, times)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *meter) measureField(field *ast.Field, depth, times int) error {
	if m.cost += times; depth == 1 {
		m.cost += rootFieldCost
	}
	if err := note.CheckLimit("the query's depth", depth, m.limits.MaxQueryDepth, "max-query-depth"); err != nil {
		return err
	}
	if err := note.CheckLimit("the query's cost so far", m.cost, m.limits.MaxQueryCost, "max-query-cost"); err != nil {
		return err
	}
	if len(field.SelectionSet) == 0 {
		return nil
	}
	return m.measure(field.SelectionSet, depth+1, times*m.rows(field))
}

// rows is how many times a field's selections are answered for one parent.
func (m *meter) rows(field *ast.Field) int {
	switch field.Name {
	case "links", "backlinks":
		return assumedLinks
	case "noteChanges", "updateNotes", "inbox", "fires":
		return assumedPageRows
	}
	for _, name := range [...]string{"first", "limit"} {
		definition := field.Definition.Arguments.ForName(name)
		if definition == nil {
			continue
		}
		value, _ := definition.DefaultValue.Value(nil)
		if argument := field.Arguments.ForName(name); argument != nil {
			if given, _ := argument.Value.Value(m.variables); given != nil {
				value = given
			}
		}
		// A size past the limit is left for the resolver to refuse by name.
		if rows, err := strconv.Atoi(fmt.Sprint(value)); err == nil && rows >= 1 && rows <= m.limits.MaxPageRows {
			return rows
		}
	}
	return 1
}
