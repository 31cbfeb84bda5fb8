package note

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// frontEditor changes the lines of single fields. Writing the syntax tree out
// again would lose the spacing, quotes and line ends of all the others.
type frontEditor struct {
	root    *yaml.Node
	lines   []string // with their ends, and indexed by the nodes' line numbers
	added   []string
	newline string
}

// yamlLine is a line as the YAML parser counts them.
var yamlLine = regexp.MustCompile(`[^\r\n\x{85}\x{2028}\x{2029}]*(?:\r\n|[\r\n\x{85}\x{2028}\x{2029}])`)

func newFrontEditor(front string, root *yaml.Node, newline string) *frontEditor {
	return &frontEditor{root: root, newline: newline, lines: append([]string{"", ""}, yamlLine.FindAllString(front, -1)...)}
}

func (e *frontEditor) String() string { return strings.Join(e.lines, "") + strings.Join(e.added, "") }

func (e *frontEditor) add(name string, value any) {
	indent := ""
	if len(e.root.Content) > 0 {
		indent = strings.Repeat(" ", e.root.Content[0].Column-1)
	}
	e.added = append(e.added, indent+inlineYAML(name)+": "+inlineYAML(value)+e.newline)
}

// remove empties the lines of the i-th field, but not the blank lines and
// comments that follow it.
func (e *frontEditor) remove(i int) {
	key, last := e.root.Content[2*i], e.root.Content[2*i+1]
	for len(last.Content) > 0 {
		last = last.Content[len(last.Content)-1]
	}
	end := len(e.lines)
	if 2*i+2 < len(e.root.Content) {
		end = e.root.Content[2*i+2].Line
	}
	inBlock := last.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	for ; end > key.Line+1; end-- {
		line := e.lines[end-1]
		text := strings.TrimSpace(line)
		isComment := strings.HasPrefix(text, "#") && (!inBlock || strings.IndexByte(line, '#') < key.Column)
		if text != "" && !isComment {
			break
		}
	}
	clear(e.lines[key.Line:end])
}

// replace gives the i-th field another value. It keeps the name as it was
// typed, a comment beside it, and the layout of a list.
func (e *frontEditor) replace(i int, value any) {
	key, old := e.root.Content[2*i], e.root.Content[2*i+1]
	line, end, _ := cutLine(e.lines[key.Line])
	if end == "" {
		end = e.newline
	}
	head := strings.TrimRight(line, " \t")
	for _, comment := range []string{key.LineComment, old.LineComment} {
		if comment = strings.TrimSpace(comment); comment != "" {
			head = strings.TrimRight(strings.TrimSuffix(head, comment), " \t")
		}
	}
	tail := line[len(head):] + end
	if runes := []rune(head); old.Line == key.Line && old.Column <= len(runes) {
		head = string(runes[:old.Column-1])
	}

	var text string
	if list, _ := value.([]any); len(list) > 0 && old.Kind == yaml.SequenceNode && old.Style == 0 && old.Line > key.Line {
		items := make([]string, len(list))
		for j, item := range list {
			items[j] = strings.Repeat(" ", old.Column-1) + "- " + inlineYAML(item) + end
		}
		text = head + tail + strings.Join(items, "")
	} else if strings.HasSuffix(head, ":") {
		text = head + " " + inlineYAML(value) + tail
	} else {
		text = head + inlineYAML(value) + tail
	}
	e.remove(i)
	e.lines[key.Line] = text
}

var (
	plainText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN](?:[\pL\pM\pN ._/@+-]*[\pL\pM\pN._/])?$`) })
	plainTime = regexp.MustCompile(`^\d{4}-\d\d-\d\dT[\d:.+-]+[\dZ]$`)
	// Readers of YAML 1.1 take these words for true and false.
	oldBoolean = regexp.MustCompile(`^(?i:y|n|yes|no|on|off)$`)
)

// inlineYAML writes a JSON value on one line, with quotes only where needed.
func inlineYAML(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		tag := (&yaml.Node{Kind: yaml.ScalarNode, Value: value}).ShortTag()
		if (tag == "!!str" || tag == "!!timestamp") && (plainText().MatchString(value) || plainTime.MatchString(value)) && !oldBoolean.MatchString(value) {
			return value
		}
		return strconv.Quote(value) // YAML has all of Go's escapes.
	case []any:
		for _, item := range value {
			parts = append(parts, inlineYAML(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, inlineYAML(name)+": "+inlineYAML(value[name]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		return fmt.Sprint(value)
	}
}
