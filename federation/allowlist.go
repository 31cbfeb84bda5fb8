package federation

import (
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
)

// members names the fields that peers get, each with the arguments that they may pass.
type members map[string][]string

func plain(fields ...string) members {
	m := members{}
	for _, field := range fields {
		m[field] = nil
	}
	return m
}

// allowlist is all of the schema that peers see. Scalars and enums have no members.
var allowlist = map[string]members{
	"Query": {
		"viewer":       nil,
		"note":         {"path"},
		"changesSince": {"cursor", "from", "filter", "limit", "waitSeconds"},
		"search":       {"query", "first"},
		"similarNotes": {"path", "first"},
	},
	"Viewer": plain("class", "name", "access"),
	"Access": plain("all", "subgraphs", "read", "write"),
	"Note": plain("id", "path", "title", "content", "hash", "versionId", "updatedAt", "type", "subgraphs", "fields", "warnings",
		"html", "links", "backlinks"),
	"NoteFilter":      plain("includePatterns", "excludePatterns", "types", "topics"),
	"ChangePage":      plain("changes", "nextCursor", "hasMore", "reset"),
	"Change":          plain("event", "path", "previousPath", "versionId", "hash", "at", "note"),
	"SearchResult":    plain("hits"),
	"SearchHit":       plain("note", "score", "snippet"),
	"Start":           nil,
	"ChangeEvent":     nil,
	"CredentialClass": nil,
	"Time":            nil,
	"JSON":            nil,
}

// PeerSchema cuts a schema down to the allowlist. It returns the result as SDL too.
func PeerSchema(full *ast.Schema) (*ast.Schema, string, error) {
	var document ast.SchemaDocument
	for name, allowed := range allowlist {
		if definition := full.Types[name]; definition != nil {
			document.Definitions = append(document.Definitions, cut(*definition, allowed))
		}
	}
	slices.SortFunc(document.Definitions, func(a, b *ast.Definition) int { return strings.Compare(a.Name, b.Name) })
	// Going through text leaves no pointer into the full schema, and proves that the rest stands alone.
	var sdl strings.Builder
	formatter.NewFormatter(&sdl, formatter.WithIndent("  ")).FormatSchemaDocument(&document)
	schema, err := gqlparser.LoadSchema(&ast.Source{Name: "peer.graphqls", Input: sdl.String()})
	return schema, sdl.String(), err
}

func cut(definition ast.Definition, allowed members) *ast.Definition {
	fields := definition.Fields
	definition.Fields = nil
	for _, field := range fields {
		if arguments, ok := allowed[field.Name]; ok {
			kept := *field
			kept.Arguments = slices.DeleteFunc(slices.Clone(field.Arguments), func(argument *ast.ArgumentDefinition) bool {
				return !slices.Contains(arguments, argument.Name)
			})
			definition.Fields = append(definition.Fields, &kept)
		}
	}
	return &definition
}
