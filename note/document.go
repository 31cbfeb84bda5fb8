package note

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	maxSubgraphs = 100
	maxWarnings  = 10
)

// Document is what a note's text says about the note.
type Document struct {
	// Title is one line of at most 300 characters.
	Title string
	// Type is a Label, or empty.
	Type string
	// Subgraphs are Labels, sorted and unique.
	Subgraphs []string
	// Fields is never nil. Its values are nil, bool, string, json.Number, []any
	// and map[string]any.
	Fields map[string]any
	// Warnings each start with a line of the file.
	Warnings []string
	// Body is what follows the front matter.
	Body string
}

// Parse reads a note. It never fails: front matter that is broken gives a
// warning, and no field, type or subgraph.
func Parse(path, content string) Document {
	s := split(content)
	doc := Document{Body: s.body}
	if s.front != "" || s.unclosed {
		if root, fields, err := s.readFields(); err != nil {
			doc.Warnings = []string{err.Error()}
		} else {
			doc.Fields = fields
			doc.describe(root)
		}
	}
	if doc.Fields == nil {
		doc.Fields = map[string]any{}
	}
	if doc.Title == "" {
		doc.Title = firstHeading(s.body)
	}
	if doc.Title == "" {
		doc.Title = oneLine(Stem(path))
	}
	return doc
}

// isSpecial reports whether a folded name is one that the hub itself reads.
func isSpecial(name string) bool {
	return name == "title" || name == "type" || name == "subgraph" || name == "subgraphs"
}

// describe takes the title, type and subgraphs as they were typed, so that
// 1.10 does not become 1.1.
func (d *Document) describe(root *yaml.Node) {
	seen := make(map[string]bool, len(root.Content)/2)
	subgraphs := map[string][]string{}
	ambiguous := false
	for i := 0; i < len(root.Content); i += 2 {
		line, name, value := root.Content[i].Line, resolve(root.Content[i]).Value, resolve(root.Content[i+1])
		if folded := Fold(name); isSpecial(folded) {
			name = folded
		}
		switch {
		case name == "subgraph" || name == "subgraphs":
			labels := d.labels(line, name, value)
			if seen[name] && !slices.Equal(labels, subgraphs[name]) {
				d.warn(line, "%q is given twice, so the note is in no subgraph; keep one", name)
				ambiguous = true
			}
			subgraphs[name] = labels
		case seen[name]:
			d.warn(line, "%.60q is given twice, and the first counts; keep one", name)
		case name == "title":
			d.Title = oneLine(d.text(line, name, value))
		case name == "type":
			d.Type = d.label(line, name, d.text(line, name, value))
		}
		seen[name] = true
	}
	if !ambiguous {
		d.Subgraphs = sortedSet(append(subgraphs["subgraph"], subgraphs["subgraphs"]...))
	}
	if len(d.Subgraphs) > maxSubgraphs {
		d.warn(1, "the note names %d subgraphs, so it is in none; name at most %d", len(d.Subgraphs), maxSubgraphs)
		d.Subgraphs = nil
	}
}

// text reads one value. Editors that treat a field as a list write a list of one.
func (d *Document) text(line int, name string, node *yaml.Node) string {
	if node.Kind == yaml.SequenceNode && len(node.Content) == 1 {
		node = resolve(node.Content[0])
	}
	if len(node.Content) > 0 {
		d.warn(line, "%s is ignored, as it is not plain text; give one value, in quotes if it has brackets", name)
	}
	if node.ShortTag() == "!!null" {
		return ""
	}
	return node.Value
}

func (d *Document) labels(line int, name string, node *yaml.Node) []string {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	var labels []string
	for _, item := range items {
		if item = resolve(item); item.Kind != yaml.ScalarNode {
			d.warn(line, "a part of %s is ignored, as it is no name; give a name or a list of names", name)
			continue
		}
		for part := range strings.FieldsFuncSeq(d.text(line, name, item), func(r rune) bool { return strings.ContainsRune(commas, r) }) {
			if label := d.label(line, "subgraph", part); label != "" {
				labels = append(labels, label)
			}
		}
	}
	return sortedSet(labels)
}

func (d *Document) label(line int, kind, text string) string {
	label := Label(text)
	if !fitsLabel(label) {
		d.warn(line, "the %s %.60q is ignored; use one line of at most %d characters", kind, text, maxLabelRunes)
		return ""
	}
	return label
}

func (d *Document) warn(line int, format string, args ...any) {
	if len(d.Warnings) < maxWarnings {
		d.Warnings = append(d.Warnings, (&lineError{line, fmt.Sprintf(format, args...)}).Error())
	}
}

func sortedSet(labels []string) []string {
	slices.Sort(labels)
	return slices.Compact(labels)
}
