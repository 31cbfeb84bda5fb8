package note

import "slices"

// Order is the order of a list of notes.
type Order string

// The orders.
const (
	ByPath Order = "PATH"
	Newest Order = "NEWEST"
)

// FieldMatch is a condition on one front-matter field.
type FieldMatch struct {
	Field  string `json:"field"`
	Equals any    `json:"equals,omitempty"`
	Exists *bool  `json:"exists,omitempty"`
}

// Where is a checked list of FieldMatches.
type Where struct {
	// Required and Excluded are the facts that a note must and must not have.
	Required, Excluded []Term
}

// CompileWhere checks the conditions.
func CompileWhere(matches []FieldMatch, limits Limits) (Where, error) {
	var where Where
	if err := CheckLimit("the number of conditions in where", len(matches), limits.MaxPatterns, "max-patterns"); err != nil {
		return where, err
	}
	for i, match := range matches {
		switch {
		case match.Field == "":
			return where, Errorf(BadInput, "where[%d].field is empty; name a front-matter field", i)
		case (match.Equals == nil) == (match.Exists == nil):
			return where, Errorf(BadInput, "where[%d] needs either equals or exists, and not both", i)
		case match.Equals != nil:
			where.Required = append(where.Required, ValueTerm(match.Field, match.Equals))
		case *match.Exists:
			where.Required = append(where.Required, FieldTerm(match.Field))
		default:
			where.Excluded = append(where.Excluded, FieldTerm(match.Field))
		}
	}
	return where, nil
}

// Match reports whether a state meets every condition.
func (w Where) Match(state *State) bool {
	has := func(term Term) bool {
		_, found := slices.BinarySearch(state.Terms, term)
		return found
	}
	lacks := func(term Term) bool { return !has(term) }
	return !slices.ContainsFunc(w.Required, lacks) && !slices.ContainsFunc(w.Excluded, has)
}

// Concerns reports whether a note meets every condition on either side of a change.
func (w Where) Concerns(change Change) bool {
	return change.Before != nil && w.Match(change.Before) || change.Version != nil && w.Match(&change.Version.State)
}
