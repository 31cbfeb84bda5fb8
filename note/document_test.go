package note_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/notewire/notewire/note"
)

func fenced(lines ...string) string { return "---\n" + strings.Join(lines, "\n") + "\n---\nBody\n" }

func toJSON(t *testing.T, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

func TestFrontMatterReadsAlikeHoweverItIsSaved(t *testing.T) {
	const clean = "---\ntitle: Plan\ntype: Task\nsubgraph: Team\n---\n"
	for name, content := range map[string]string{
		"clean":               clean,
		"BOM":                 "\uFEFF" + clean,
		"CRLF":                strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                  strings.ReplaceAll(clean, "\n", "\r"),
		"fence at the end":    strings.TrimSuffix(clean, "\n"),
		"spaces after fences": strings.ReplaceAll(clean, "---", "--- \t"),
		"closed by dots":      strings.TrimSuffix(clean, "---\n") + "...\n",
		"capital names":       "---\nTITLE: Plan\nType: TASK\nSubGraphs: [TEAM]\n---\n",
		"lists of one":        "---\ntitle: [Plan]\ntype:\n  - task\nsubgraph:\n- team\n---\n",
	} {
		doc := note.Parse("a.md", content)
		if doc.Title != "Plan" || doc.Type != "task" || !slices.Equal(doc.Subgraphs, []string{"team"}) || doc.Body != "" || doc.Warnings != nil {
			t.Errorf("%s: %+v", name, doc)
		}
	}
}

func TestSubgraphs(t *testing.T) {
	many := make([]string, 101)
	for i := range many {
		many[i] = fmt.Sprint("s", i)
	}
	for _, c := range []struct {
		front, want string
		warned      bool
	}{
		{"subgraphs: b, A ,, b", "a b", false},
		{"subgraphs: 仕事、家，x،y", "x y 仕事 家", false},
		{"subgraph: a\nsubgraphs: [c, b]", "a b c", false},
		{"subgraph: 1.10", "1.10", false},
		{"subgraph: CAFE\u0301", "café", false},
		{"subgraph:", "", false},
		{"subgraph: [null, ~, '']", "", false},
		{"team: &t a\nsubgraph: *t", "a", false},
		{"nested:\n  subgraph: a", "", false},
		{"subgraph: a\nSubgraph: A", "a", false},
		{"subgraph: a\nSubgraph: b", "", true},
		{"subgraph: a\nsubgraph:\nsubgraphs: c", "", true},
		{"subgraph: {a: b}", "", true},
		{"subgraph: [[a]]", "", true},
		{`subgraph: ["a\e[0m", b]`, "b", true},
		{"subgraph: " + strings.Repeat("x", 101), "", true},
		{"subgraph: " + strings.Join(many, ","), "", true},
		{"tag: x\ntag: y\nsubgraph: a", "a", true},
	} {
		doc := note.Parse("a.md", fenced(c.front))
		if strings.Join(doc.Subgraphs, " ") != c.want || (doc.Warnings != nil) != c.warned {
			t.Errorf("%.60q: subgraphs %q, warnings %q", c.front, doc.Subgraphs, doc.Warnings)
		}
	}
}

func TestOnlyANameThatANoteCanCarryIsClean(t *testing.T) {
	for _, name := range []string{" Team A ", "仕事", " ", "a,b", "a、b", "a\tb", strings.Repeat("語", 100), strings.Repeat("x", 101)} {
		label, err := note.CleanSubgraph(name)
		carried := note.Parse("a.md", fenced(fmt.Sprintf("subgraph: %q", name))).Subgraphs
		if (err == nil) != slices.Equal(carried, []string{note.Label(name)}) || err == nil && label != carried[0] {
			t.Errorf("%q is cleaned to %q (%v), and carried as %q", name, label, err, carried)
		}
	}
}

func TestBrokenFrontMatterNamesTheLineAndSharesNothing(t *testing.T) {
	laughs := []string{"subgraph: team", "a0: &a0 [x, x, x, x, x, x, x, x, x]"}
	for i := 1; i < 20; i++ {
		laughs = append(laughs, fmt.Sprintf("a%d: &a%d [%s]", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9)))
	}
	for _, c := range []struct{ content, want string }{
		{fenced("subgraph: team", "created: {{date}}"), "line 3: the front matter has a name that is not text"},
		{fenced("subgraph: team", "a: b", "title: {{title}} notes", "c: d"), "line 4: the front matter is not valid YAML"},
		{fenced("title: a: b", "subgraph: team"), "line 2: "},
		{fenced("subgraph: team", "a:", "  b: 1", "  c: 2", " d: 3"), "line 6: "},
		{fenced("subgraph: team", "tags: [a, b", "c: d"), "line 3: "},
		{fenced("subgraph: team", `title: "open`, "c: d"), "line 3: "},
		{fenced("subgraph: team", "tags:", "\t- a"), "line 4: "},
		{fenced("subgraph: team", "a: *nowhere", "b: c"), "line 3: "},
		{fenced("subgraph: team", "a: \x1b[0m", "b: c"), "line 3: "},
		{fenced("subgraph: team", "--- second"), "line 3: "},
		{fenced("subgraph: team", strings.Repeat("# filler\n", 3000)+"a: b: c"), "line 3003: "},
		{fenced("just words"), "line 2: the front matter holds no fields"},
		{fenced("subgraph: team", "a: &a [*a]"), "line 3: the front matter is nested"},
		{fenced("subgraph: team", "a: "+strings.Repeat("[", 40)+strings.Repeat("]", 40)), "line 3: the front matter is nested"},
		{fenced("subgraph: team", "a: "+strings.Repeat("[", 100_000)), "line 3: "},
		{fenced(laughs...), "line 6: the aliases"},
		{"---\nsubgraph: team\n\nBody\n", "line 1: the front matter never ends"},
	} {
		for _, content := range []string{c.content, "\uFEFF" + strings.ReplaceAll(c.content, "\n", "\r\n")} {
			doc := note.Parse("dir/Name.md", content)
			if len(doc.Warnings) != 1 || !strings.HasPrefix(doc.Warnings[0], c.want) {
				t.Errorf("%.70q: warnings %q, want %q", content, doc.Warnings, c.want)
			}
			if doc.Subgraphs != nil || toJSON(t, doc.Fields) != "{}" || doc.Title != "Name" || !strings.Contains(doc.Body, "Body") {
				t.Errorf("%.70q: %+v", content, doc)
			}
		}
	}
}

func TestFieldsKeepWhatWasTyped(t *testing.T) {
	for front, want := range map[string]string{
		"a: 2024-01-02\nb: 2024-1-2 10:00:00":   `{"a":"2024-01-02","b":"2024-1-2 10:00:00"}`,
		"a: [.nan, -.inf, 010, 0x1F, 12e4567]":  `{"a":[".nan","-.inf","010","0x1F","12e4567"]}`,
		"a: [1, -2.50, 123456789012345678901]":  `{"a":[1,-2.50,123456789012345678901]}`,
		"a: [1e-3, 1e-999999, +1]":              `{"a":[1e-3,"1e-999999","+1"]}`,
		"a: [True, false, no, ~, '1', !!str 2]": `{"a":[true,false,"no",null,"1","2"]}`,
		"1: a\ntrue: b\n~: {2.5: c}":            `{"1":"a","true":"b","~":{"2.5":"c"}}`,
		"a: !!int x\nb: !!binary /w==":          `{"a":"x","b":"/w=="}`,
		"a: &x {b: 1}\nc: *x":                   `{"a":{"b":1},"c":{"b":1}}`,
		"a: |\n  one\n  ---\n  two":             `{"a":"one\n---\ntwo\n"}`,
		"id: 1\nID: 2":                          `{"ID":2,"id":1}`,
		"# only a comment":                      `{}`,
	} {
		doc := note.Parse("a.md", fenced(front))
		if got := toJSON(t, doc.Fields); got != want || doc.Warnings != nil {
			t.Errorf("%q: %s %q, want %s", front, got, doc.Warnings, want)
		}
	}
}

func TestTitle(t *testing.T) {
	for content, want := range map[string]string{
		"":                                       "Name",
		"\uFEFF# One\r\n":                        "One",
		"text\n\n### Three ###\n# One":           "One",
		"\r\n ### Three ###\n# One":              "Three",
		"text\n\n## Section\n\nOther\n---":       "Name",
		"Two\n---\n# One":                        "Two",
		"# C#":                                   "C#",
		"#tag\n####### seven\n#\n# #":            "Name",
		"```sh\n# comment\n```\n# After":         "After",
		"````\n```\n# inside\n````\n# After":     "After",
		"~~~\n```\n# inside":                     "Name",
		"```inline``` code\n# After":             "After",
		"    # indented\n\t# too":                "Name",
		"<!--\n# hidden\n-->\n# After":           "After",
		"Two\nlines\n===\n# Later":               "Two lines",
		"- item\n---\n> quote\n---\n\n---\n":     "Name",
		"# a\x1b[31m\tb\u2028c":                  "a [31m b c",
		"# " + strings.Repeat("語", 400):          strings.Repeat("語", 300),
		"---\n# comment\na: b\n---\ntext":        "Name",
		"---\ntitle: 007\n---\n# Heading":        "007",
		"---\ntitle: ' '\n---\n# Heading":        "Heading",
		"---\ntitle: [a, b]\n---\n# Heading":     "Heading",
		"---\ntitle: |\n  a\n  b\nTitle: c\n---": "a b",
	} {
		if got := note.Parse("dir/Name.MD", content).Title; got != want {
			t.Errorf("%.60q: %q, want %q", content, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", "---", "---\n---", "\uFEFF---\r\nsubgraph: a, B\r\n---\r\n# T", "a\n==\n```\n", fenced("a: &a [1, {b: *a}]", "type: X")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		front, body := note.SplitFrontMatter(content)
		if !strings.HasSuffix(content, body) || !strings.Contains(content[:len(content)-len(body)], front) {
			t.Fatalf("%q and %q are not parts of the content", front, body)
		}
		doc := note.Parse("a.md", content)
		if doc.Body != body || doc.Title == "" || utf8.RuneCountInString(doc.Title) > 300 || toJSON(t, doc.Fields)[0] != '{' || !slices.IsSorted(doc.Subgraphs) {
			t.Fatalf("%+v", doc)
		}
		for _, text := range slices.Concat([]string{doc.Title, doc.Type}, doc.Subgraphs, doc.Warnings) {
			if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
				t.Fatalf("%q is not safe to print", text)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	prose := strings.Repeat("Some words that make up a line of a note.\n\n", 50)
	var long strings.Builder
	for i := 0; long.Len() < 250<<10; i++ {
		fmt.Fprintf(&long, "field%d: value # comment\n", i)
	}
	for name, content := range map[string]string{
		"heading":           "# Title\n" + prose,
		"no heading":        prose,
		"front matter":      fenced("title: Plan", "subgraph: team", "tags: [a, b]") + prose,
		"long front matter": fenced(long.String()),
		"long note":         strings.Repeat(prose, 4800),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				note.Parse("a.md", content)
			}
		})
	}
}
