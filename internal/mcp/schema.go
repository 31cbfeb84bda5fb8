package mcp

import (
	"bytes"
	"encoding/json"
	"reflect"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/notewire/notewire/note"
)

// glossary describes the arguments that several tools share, and those of package
// note's types. A jsonschema tag wins over it.
var glossary = map[string]string{
	"path":            "The note's exact path, such as plans/q3.md.",
	"kb":              "A remote knowledge base from list_kbs. Leave it out for this hub.",
	"filter":          "Narrows the notes. Every part that is given must hold.",
	"includePatterns": "Globs, of which the path must match one. A whole folder is tasks/**.",
	"excludePatterns": "Globs, of which the path must match none.",
	"types":           "Values of the front-matter field type, of which the note must have one.",
	"topics":          "Topics, of one of which the note must be a message.",
	"where":           "Conditions on front matter, all of which must hold.",
	"field":           "The name of a front-matter field.",
	"equals":          "The value that the field must have, or hold in its list.",
	"exists":          "Whether the field must be there.",
	"includeContent":  "Adds the start of each note's text, front matter included.",
	"idempotencyKey":  "Any unique text. A repeat of the call with the same key within a day returns the first result and writes nothing.",
	"expectedHash":    `The hash that you read. The edit fails with CONFLICT if the note has another now. "" means that the note must not exist.`,
	"upsert":          "Creates a note, or replaces all of its text.",
	"patch":           "Replaces one passage.",
	"find":            "Text that occurs exactly once in the note.",
	"append":          "Adds text at the end, exactly as given. Creates a missing note.",
	"setFields":       "Changes front-matter fields, and leaves the rest alone.",
	"set":             "An object of the fields to write.",
	"unset":           "The names of the fields to remove.",
	"move":            "Gives a note another path, which must be free.",
	"hide":            "Removes a note. Its history is kept.",
}

var typeSchemas = map[reflect.Type]*jsonschema.Schema{
	reflect.TypeFor[time.Time]():    {Type: "string"},
	reflect.TypeFor[note.Start]():   oneOf(note.Now, note.Beginning),
	reflect.TypeFor[note.Order]():   oneOf(note.ByPath, note.Newest),
	reflect.TypeFor[note.Cadence](): oneOf(note.Immediate, note.Hourly, note.Daily, note.Weekly),
	reflect.TypeFor[note.Event]():   oneOf(note.Create, note.Update, note.Move, note.Remove),
}

func oneOf[T ~string](values ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		schema.Enum = append(schema.Enum, string(value))
	}
	return schema
}

func schemaOf[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: typeSchemas})
	if err != nil {
		panic(err)
	}
	// Some models' APIs refuse a list of types, and the only second type is null.
	walk("", schema, func(_ string, part *jsonschema.Schema) {
		if len(part.Types) == 2 {
			part.Type, part.Types = part.Types[1], nil
		}
	})
	return schema
}

func inputSchema[T any]() *jsonschema.Resolved {
	schema := schemaOf[T]()
	walk("", schema, func(name string, part *jsonschema.Schema) {
		if part.Description == "" {
			part.Description = glossary[name]
		}
		if name == "set" {
			part.Type = "object"
		}
	})
	resolved, err := schema.Resolve(nil)
	if err != nil {
		panic(err)
	}
	return resolved
}

func walk(name string, schema *jsonschema.Schema, visit func(name string, part *jsonschema.Schema)) {
	visit(name, schema)
	for name, property := range schema.Properties {
		walk(name, property, visit)
	}
	if schema.Items != nil {
		walk("", schema.Items, visit)
	}
}

// decodeArguments checks arguments before it decodes them, so that a misspelt
// expectedHash or a missing content is no edit of another meaning.
func decodeArguments(schema *jsonschema.Resolved, arguments json.RawMessage, into any) error {
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = json.RawMessage("{}")
	}
	var plain any
	if err := json.Unmarshal(arguments, &plain); err != nil {
		return err
	}
	dropNulls(plain)
	if err := schema.Validate(plain); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// dropNulls lets null stand for an argument that is left out, as some models write it.
func dropNulls(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	case map[string]any:
		for name, item := range value {
			if dropNulls(item); item == nil {
				delete(value, name)
			}
		}
	}
}
