package note

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// SplitFrontMatter returns the text between the fences, and all that follows
// them. Without both fences there is no front matter, and the body is the whole
// content but for a BOM. The body is always a suffix of the content.
func SplitFrontMatter(content string) (front, body string) {
	s := split(content)
	return s.front, s.body
}

// sections are the parts of a note. Joined in order, they are its content.
type sections struct {
	bom, opening, front, closing, body string
	unclosed                           bool
}

func split(content string) sections {
	text := strings.TrimPrefix(content, bom)
	s := sections{bom: content[:len(content)-len(text)], body: text}
	if !strings.HasPrefix(text, "---") {
		return s
	}
	first, _, inside := cutLine(text)
	if strings.TrimRight(first, " \t") != "---" {
		return s
	}
	for rest := inside; rest != ""; {
		line, _, next := cutLine(rest)
		if fence := strings.TrimRight(line, " \t"); fence == "---" || fence == "..." {
			s.opening, s.front = text[:len(text)-len(inside)], inside[:len(inside)-len(rest)]
			s.closing, s.body = rest[:len(rest)-len(next)], next
			return s
		}
		rest = next
	}
	s.unclosed = true
	return s
}

// lineError is a fault in front matter, at a line of the file.
type lineError struct {
	line   int
	reason string
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.reason) }

// mapping parses the front matter, whose nodes then carry the file's line
// numbers. No front matter is an empty mapping.
func (s sections) mapping() (*yaml.Node, error) {
	if s.unclosed {
		return nil, &lineError{1, "the front matter never ends; close it with a line of ---"}
	}
	root, err := parseYAML(s.front)
	switch {
	case err != nil:
		return nil, locate(s.front, err)
	case root == nil:
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	case root.Kind != yaml.MappingNode:
		return nil, &lineError{root.Line, `the front matter holds no fields; write each like "name: value"`}
	}
	return root, nil
}

// parseYAML returns nil for text that has only blank lines and comments.
func parseYAML(front string) (*yaml.Node, error) {
	// The empty line stands for the opening fence.
	decoder := yaml.NewDecoder(strings.NewReader("\n" + front))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); err == nil {
		return nil, errors.New("a second document starts here")
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return first.Content[0], nil
}

var yamlErrorPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// maxLocatedBytes bounds the front matter that locate parses again.
const maxLocatedBytes = 16 << 10

// locate finds the line of a syntax error. The parser names no line or the one
// where the enclosing block starts, so this looks for the fewest lines that
// fail in the same way.
func locate(front string, err error) error {
	message := err.Error()
	fault := &lineError{line: 2}
	if len(front) <= maxLocatedBytes {
		var ends []int
		for rest := front; rest != ""; {
			_, _, rest = cutLine(rest)
			ends = append(ends, len(front)-len(rest))
		}
		fault.line += sort.Search(len(ends)-1, func(i int) bool {
			_, err := parseYAML(front[:ends[i]])
			return err != nil && err.Error() == message
		})
	} else if named := yamlErrorPrefix.FindStringSubmatch(message); named != nil {
		line, _ := strconv.Atoi(named[1])
		fault.line = max(fault.line, line)
	}
	fault.reason = fmt.Sprintf("the front matter is not valid YAML (%s); check the indentation, and quote values that hold : # [ or {",
		oneLine(yamlErrorPrefix.ReplaceAllString(message, "")))
	return fault
}
