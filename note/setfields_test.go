package note_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/notewire/notewire/note"
)

type object = map[string]any

func TestSetFieldsLeavesOtherBytesAlone(t *testing.T) {
	for name, c := range map[string]struct {
		before string
		set    object
		unset  []string
		after  string
	}{
		"creates front matter":    {"# T\n", object{"b": 1, "a": "x"}, nil, "---\na: x\nb: 1\n---\n# T\n"},
		"creates it after a BOM":  {"\uFEFFa\r\nb", object{"a": true}, nil, "\uFEFF---\r\na: true\r\n---\r\na\r\nb"},
		"nothing to unset":        {"text", nil, []string{"a"}, "text"},
		"empty front matter":      {"---\n---", object{"a": nil}, nil, "---\na: null\n---"},
		"same value":              {fenced(`a:   "x"`), object{"a": "x"}, nil, fenced(`a:   "x"`)},
		"comments and spacing":    {fenced("# top", "É:   old  # why", "", "# next", "b: 'x'"), object{"é": "new"}, nil, fenced("# top", "É:   new  # why", "", "# next", "b: 'x'")},
		"hash in a value":         {fenced(`a: "x # y"`), object{"a": 1}, nil, fenced("a: 1")},
		"CRLF":                    {"---\r\na: 1\r\n---\r\n", object{"a": 2, "b": 3}, nil, "---\r\na: 2\r\nb: 3\r\n---\r\n"},
		"empty value":             {fenced("a:", "b: # why", "c: 1"), object{"a": 1, "b": 2}, nil, fenced("a: 1", "b: 2 # why", "c: 1")},
		"block list":              {fenced("tags: # why", "  - a", "  - b", "  # more", "c: 1"), object{"tags": []string{"x"}}, nil, fenced("tags: # why", "  - x", "  # more", "c: 1")},
		"list to scalar":          {fenced("tags:", "- a", "c: 1"), object{"tags": "x"}, nil, fenced("tags: x", "c: 1")},
		"flow list":               {fenced("tags: [a] # why"), object{"tags": []any{"a, b", 2}}, nil, fenced(`tags: ["a, b", 2] # why`)},
		"block scalar":            {fenced("a: |", "  one", "  # two", "# comment", "b: >", "  kept"), object{"a": "x", "c": 1}, nil, fenced("a: x", "# comment", "b: >", "  kept", "c: 1")},
		"unset":                   {fenced("# top", "A:", "  b: 1", "", "# next", "c: 2"), nil, []string{"a"}, fenced("# top", "", "# next", "c: 2")},
		"indented":                {fenced("  a: 1"), object{"b": 2}, nil, fenced("  a: 1", "  b: 2")},
		"own spelling first":      {fenced("id: 1", "ID: 2"), object{"ID": 3}, nil, fenced("id: 1", "ID: 3")},
		"every twin of subgraph":  {fenced("subgraph: a", "x: 1", "Subgraph: a"), nil, []string{"subgraph"}, fenced("x: 1")},
		"line separator above":    {fenced("a: 'x\u2028 y'", "b: 1"), object{"b": 2}, nil, fenced("a: 'x\u2028 y'", "b: 2")},
		"text that looks typed":   {"", object{"a": []any{"true", "no", "1", "", "2024-01-02"}}, nil, "---\na: [\"true\", \"no\", \"1\", \"\", 2024-01-02]\n---\n"},
		"numbers and objects":     {"", object{"a": object{"n": json.Number("12345678901234567890.10")}}, nil, "---\na: {\"n\": 12345678901234567890.10}\n---\n"},
		"a value adds no field":   {"", object{"a": "x\nsubgraph: b\n---\n"}, nil, "---\na: \"x\\nsubgraph: b\\n---\\n\"\n---\n"},
		"a name adds no field":    {"", object{"subgraph: b #": 1}, nil, "---\n\"subgraph: b #\": 1\n---\n"},
		"quoted name with colons": {fenced(`"a: b": 1`), object{"a: b": 2}, nil, fenced(`"a: b": 2`)},
	} {
		if got, err := note.SetFields(c.before, c.set, c.unset); err != nil || got != c.after {
			t.Errorf("%s: got %q, %v\nwant %q", name, got, err, c.after)
		}
	}
}

func TestSetFieldsRefusals(t *testing.T) {
	for _, c := range []struct {
		content string
		set     object
		unset   []string
		want    string
	}{
		{fenced("a: 1", "b: {{date}}"), object{"a": 2}, nil, "line 3"},
		{"---\na: 1\n", object{"a": 2}, nil, "never ends"},
		{fenced("{a: 1}"), object{"a": 2}, nil, "give each field a line"},
		{fenced("a: &x 1", "b: *x"), object{"a": 2}, nil, "anchors"},
		{"", object{"a": 1, "A": 2}, nil, "twice"},
		{"", object{"a": 1}, []string{"A"}, "twice"},
		{"", object{" ": 1}, nil, "no name"},
		{"", object{"a": math.NaN()}, nil, "JSON"},
	} {
		_, err := note.SetFields(c.content, c.set, c.unset)
		if note.CodeOf(err) != note.BadInput || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q, %v: %v, want BAD_INPUT with %q", c.content, c.set, err, c.want)
		}
	}
}

func FuzzSetFields(f *testing.F) {
	f.Add("", "a", "b")
	f.Add("\uFEFF---\r\nA: |\r\n  x\r\n# c\r\nb: [1,\r\n 2] # d\r\n---\r\ntext", "a", "x: y\n---")
	f.Add(fenced("? a", ": 1", "b:", "- &c c", "d: *c"), "b", "2024-01-02")
	f.Fuzz(func(t *testing.T, content, name, value string) {
		if !utf8.ValidString(name) || !utf8.ValidString(value) || strings.TrimSpace(name) == "" || len(name) > 100 {
			t.Skip()
		}
		if _, err := note.SetFields("text", object{name: value}, nil); err != nil {
			t.Fatalf("a plain note refused a field: %v", err)
		}
		edited, err := note.SetFields(content, object{name: value}, nil)
		if err != nil {
			return
		}
		before, after := note.Parse("a.md", content), note.Parse("a.md", edited)
		found := false
		for key, got := range after.Fields {
			found = found || note.Fold(key) == note.Fold(name) && got == value
		}
		for key, old := range before.Fields {
			if note.Fold(key) != note.Fold(name) && toJSON(t, after.Fields[key]) != toJSON(t, old) {
				t.Fatalf("%q changed in %q", key, edited)
			}
		}
		if !found || after.Body != before.Body {
			t.Fatalf("%q lacks the field, or has another body", edited)
		}
		if removed, err := note.SetFields(edited, nil, []string{name}); err == nil && note.Parse("a.md", removed).Fields[name] != nil {
			t.Fatalf("%q still has the field", removed)
		}
	})
}
