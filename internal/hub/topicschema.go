package hub

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/maypok86/otter/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

const (
	// schemaCacheBytes counts a schema's text, of which its compiled form is a multiple.
	schemaCacheBytes = 1 << 20
	mostViolations   = 10
)

func newSchemaCache() *otter.Cache[string, *jsonschema.Schema] {
	return otter.Must(&otter.Options[string, *jsonschema.Schema]{
		MaximumWeight: schemaCacheBytes,
		Weigher:       func(text string, _ *jsonschema.Schema) uint32 { return uint32(len(text)) },
	})
}

func compileSchema(_ context.Context, text string) (*jsonschema.Schema, error) {
	const address = "notewire:///schema"
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	// The default loader reads files. This one knows no scheme, so a $ref loads nothing.
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.AssertFormat()
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	return compiler.Compile(address)
}

// checkSchema returns the text of a JSON Schema that compiles.
func (h *Hub) checkSchema(schema any) (string, error) {
	text, err := json.Marshal(schema)
	if err != nil {
		return "", err
	}
	if err := note.CheckLimit("the schema's size in bytes", len(text), h.limits.MaxFrontMatterBytes, "max-front-matter-bytes"); err != nil {
		return "", err
	}
	if _, err := compileSchema(context.Background(), string(text)); err != nil {
		return "", note.Errorf(note.BadInput, "schema is not a JSON Schema that stands alone (%.500s); correct it, and keep every $ref inside it",
			strings.Join(strings.Fields(err.Error()), " "))
	}
	return string(text), nil
}

// checkTopic holds a version in a topic's folder to that topic's schema. before is
// the path that the note had, if any.
func (e *editor) checkTopic(before string, next *draft) error {
	path := next.entry.Path
	root, inRoot, _ := strings.Cut(path, "/")
	folder, _, inFolder := strings.Cut(inRoot, "/")
	if !inFolder || !strings.EqualFold(root, "topics") {
		return nil
	}
	topic, err := e.tx.Topic(note.Label(folder))
	switch {
	case err != nil || topic == nil:
		return err
	case strings.HasPrefix(path, note.TopicFolder(topic.Name)):
		return e.hub.checkMessage(topic, path, next.text.Document())
	case path == before:
		return nil
	}
	// Such a note would pass for a message, but escape the schema and reach no subscriber.
	return note.Errorf(note.PathConflict, "the folder of %q differs from the topic's folder %q only in letter case; use that spelling",
		path, note.TopicFolder(topic.Name)).With("path", path)
}

func (h *Hub) checkMessage(topic *store.Topic, path string, document *note.Document) error {
	if topic.Schema == "" {
		return nil
	}
	schema, err := h.schemas.Get(context.Background(), topic.Schema, otter.LoaderFunc[string, *jsonschema.Schema](compileSchema))
	if err != nil {
		return err
	}
	violations := findViolations(schema, document)
	if len(violations) == 0 {
		return nil
	}
	slices.SortStableFunc(violations, func(a, b violation) int { return strings.Compare(a.Field, b.Field) })
	violations = violations[:min(len(violations), mostViolations)]
	var faults []string
	for _, v := range violations {
		faults = append(faults, strings.TrimPrefix(v.Field+": "+v.Message, ": "))
	}
	return note.Errorf(note.SchemaViolation, "%q does not meet the schema of the topic %q (%s); correct its front matter", path, topic.Name, strings.Join(faults, "; ")).
		With("path", path).With("field", violations[0].Field).With("violations", violations)
}

// violation is one way in which front matter misses a schema.
type violation struct {
	// Field is the way to the value, such as "tags/0". It is "" for the whole.
	Field   string `json:"field"`
	Message string `json:"message"`
}

func findViolations(schema *jsonschema.Schema, document *note.Document) []violation {
	if len(document.Fields) == 0 && len(document.Warnings) > 0 {
		return []violation{{Message: document.Warnings[0]}}
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(document.Fields)); ok {
		return collectViolations(nil, invalid)
	}
	return nil
}

func collectViolations(found []violation, invalid *jsonschema.ValidationError) []violation {
	for _, cause := range invalid.Causes {
		found = collectViolations(found, cause)
	}
	if len(invalid.Causes) > 0 {
		return found
	}
	add := func(text string, field ...string) {
		way := strings.Join(slices.Concat(invalid.InstanceLocation, field), "/")
		found = append(found, violation{Field: fmt.Sprintf("%.200s", way), Message: fmt.Sprintf("%.200s", text)})
	}
	switch fault := invalid.ErrorKind.(type) {
	case *kind.Required:
		for _, field := range fault.Missing {
			add("is required", field)
		}
	case *kind.AdditionalProperties:
		for _, field := range fault.Properties {
			add("is not allowed", field)
		}
	default:
		add(fault.LocalizedString(message.NewPrinter(language.English)))
	}
	return found
}
