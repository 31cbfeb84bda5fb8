package client

import (
	"fmt"
	"strings"
)

// operation builds a document with one root field, in whose text an argument
// stands only if it is set, since not every schema has every argument.
type operation struct {
	declarations, arguments []string
	variables               Variables
}

// set adds an argument of a GraphQL type, if wanted.
func (o *operation) set(wanted bool, name, graphQLType string, value any) {
	if !wanted {
		return
	}
	if o.variables == nil {
		o.variables = Variables{}
	}
	o.declarations = append(o.declarations, "$"+name+": "+graphQLType)
	o.arguments = append(o.arguments, name+": $"+name)
	o.variables[name] = value
}

// document needs at least one argument to be set.
func (o *operation) document(kind, field, selection string) string {
	return fmt.Sprintf("%s(%s) { %s(%s) { %s } }",
		kind, strings.Join(o.declarations, ", "), field, strings.Join(o.arguments, ", "), selection)
}

// rooted is the data of an operation with one root field.
type rooted[T any] map[string]T

func (r rooted[T]) empty() bool { return len(r) == 0 }

func (r rooted[T]) value() (only T) {
	for _, value := range r {
		only = value
	}
	return only
}
