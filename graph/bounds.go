package graph

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/lexer"

	"github.com/notewire/notewire/graph/exec"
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
	// An alias of this many bytes costs as much as a field.
	aliasBytesPerCost = 32
	// One name may be selected once for every tokensPerRepeat tokens of the limit.
	tokensPerRepeat, fewestRepeats = 40, 16
)

// assumedRows are the lengths taken for lists that have no size argument.
var assumedRows = map[string]int{
	"links": assumedLinks, "backlinks": assumedLinks,
	"noteChanges": assumedPageRows, "updateNotes": 100,
	"folders": 100, "users": 100, "peers": 100, "credentials": 100, "readers": 100, "topics": 100, "watches": 10, "kbs": 10,
	"types": 60, "fields": 10, "inputFields": 10, "enumValues": 10,
}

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
	if err := b.checkTokens(params.Query); err != nil {
		return gqlhttp.Present(err)
	}
	return nil
}

// The lexer makes U+FFFD of half a surrogate pair. With every way to write that
// character changed beforehand, one that it yields can only be such a half.
var replacementCharacter = regexp.MustCompile(`(?i)fffd|\x{FFFD}`)

// checkTokens also bounds how often one name is selected, since validation
// compares every two fields of one name.
func (b bounds) checkTokens(query string) error {
	var (
		source                  = lexer.New(&ast.Source{Input: replacementCharacter.ReplaceAllLiteralString(query, "fffc")})
		tokens, parens, repeats int
		selected                = map[string]int{}
		previous                lexer.Token
		afterAlias              bool
	)
	for token, err := source.ReadToken(); err == nil && token.Kind != lexer.EOF; token, err = source.ReadToken() {
		tokens++
		switch {
		case token.Kind == lexer.Comment:
			continue
		case token.Kind == lexer.String && strings.ContainsRune(token.Value, utf8.RuneError):
			return note.Errorf(note.BadInput, "a string on line %d of the query holds half a surrogate pair, which UTF-8 cannot; send the whole character", token.Pos.Line)
		case token.Kind == lexer.ParenL:
			parens++
		case token.Kind == lexer.ParenR:
			parens--
		case token.Kind == lexer.Name && parens == 0 && !afterAlias:
			selected[token.Value]++
			repeats = max(repeats, selected[token.Value])
		}
		afterAlias, previous = token.Kind == lexer.Colon && previous.Kind == lexer.Name, token
	}
	if err := note.CheckLimit("the number of tokens in the query", tokens, b.limits.MaxQueryTokens, "max-query-tokens"); err != nil {
		return err
	}
	return note.CheckLimit("the number of times that the query selects one name", repeats, max(b.limits.MaxQueryTokens/tokensPerRepeat, fewestRepeats), "max-query-tokens")
}

func (b bounds) MutateOperationContext(_ context.Context, operation *graphql.OperationContext) *gqlerror.Error {
	m := meter{limits: b.limits, variables: operation.Variables}
	if err := m.measure(operation.Operation.SelectionSet, 1, 1); err != nil {
		return gqlhttp.Present(err)
	}
	return nil
}

// InterceptResponse is the last bound, for what no cost foresaw and no resolver
// charged. It leaves room for a page in which JSON escapes every character.
func (b bounds) InterceptResponse(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
	return next(exec.WithMostBytes(ctx, 7*max(b.limits.MaxPageBytes, b.limits.MaxNoteBytes)+1<<20))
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
	if m.cost += times * (1 + len(field.Alias)/aliasBytesPerCost); depth == 1 {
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
	if rows, assumed := assumedRows[field.Name]; assumed {
		return rows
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

// pageSize returns a size argument. If the caller left it out, its default yields to the limit.
func (r *Resolver) pageSize(ctx context.Context, name string, rows int) int {
	if graphql.GetFieldContext(ctx).Field.Arguments.ForName(name) == nil {
		return min(rows, r.Hub.Limits().MaxPageRows)
	}
	return rows
}
