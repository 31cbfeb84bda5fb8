package note

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	maxFieldDepth = 32
	// Aliases may make the fields this many times as large as their text.
	maxAliasGrowth = 8
	minFieldBudget = 256
	maxNumberBytes = 100
)

// jsonNumber bounds the exponent, since exact arithmetic on 1e-999999 is slow.
var jsonNumber = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d{1,3})?$`)

// readFields turns front matter into JSON values, and also returns its syntax
// tree. Of two fields with one name, the first counts.
func (s sections) readFields() (*yaml.Node, map[string]any, error) {
	root, err := s.mapping()
	if err != nil {
		return nil, nil, err
	}
	reader := fieldReader{budget: minFieldBudget + maxAliasGrowth*len(s.front)}
	fields, err := reader.object(root, 0)
	return root, fields, err
}

// fieldReader does the work of the library's decoder, which would rewrite dates,
// read 010 as 8, and take quadratic time over a long mapping.
type fieldReader struct {
	budget int
	line   int // of the top-level field that is being read
}

func (r *fieldReader) value(node *yaml.Node, depth int) (any, error) {
	node = resolve(node)
	if r.budget -= len(node.Value) + 1; r.budget < 0 {
		return nil, &lineError{r.line, "the aliases in the front matter expand to too much; write the values out"}
	}
	if depth > maxFieldDepth {
		return nil, &lineError{r.line, fmt.Sprintf("the front matter is nested more than %d deep; flatten it", maxFieldDepth)}
	}
	switch node.Kind {
	case yaml.MappingNode:
		return r.object(node, depth)
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			var err error
			if list[i], err = r.value(item, depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	default:
		return scalar(node), nil
	}
}

func (r *fieldReader) object(node *yaml.Node, depth int) (map[string]any, error) {
	object := make(map[string]any, len(node.Content)/2)
	for i := 0; i < len(node.Content); i += 2 {
		if depth == 0 {
			r.line = node.Content[i].Line
		}
		key := resolve(node.Content[i])
		if key.Kind != yaml.ScalarNode {
			return nil, &lineError{node.Content[i].Line, "the front matter has a name that is not text; put a template such as {{date}} in quotes"}
		}
		r.budget -= len(key.Value)
		value, err := r.value(node.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		if _, taken := object[key.Value]; !taken {
			object[key.Value] = value
		}
	}
	return object, nil
}

// resolve follows an alias.
func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// scalar keeps as text what JSON cannot spell the same way: dates, 007, .nan.
func scalar(node *yaml.Node) any {
	text := node.Value
	switch node.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
			return strings.EqualFold(text, "true")
		}
	case "!!int", "!!float":
		if len(text) <= maxNumberBytes && jsonNumber.MatchString(text) {
			return json.Number(text)
		}
	}
	return text
}
