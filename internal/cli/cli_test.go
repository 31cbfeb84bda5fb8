package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestEveryCommandAndFlagKeepsTheConventions(t *testing.T) {
	for _, c := range commands {
		if !slices.Contains(groupOrder, c.group) {
			t.Errorf("%s is in no group of the help", c.name)
		}
	}
	err := kong.Visit(newParser(commands).Model, func(part kong.Visitable, next kong.Next) error {
		switch part := part.(type) {
		case *kong.Node:
			if part.Help == "" {
				t.Errorf("%s has no help", part.FullPath())
			}
		case *kong.Flag:
			if part.Help == "" || part.Name != "help" && len(part.Envs) == 0 {
				t.Errorf("--%s has no help or no variable", part.Name)
			}
			if part.PlaceHolder == "GLOB" && part.IsSlice() && part.Tag.Sep != -1 {
				t.Errorf("--%s would split a glob at its commas", part.Name)
			}
		}
		return next(nil)
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTextCannotActOnATerminal(t *testing.T) {
	const hostile = "a\x1b[2J\u009b1m\x7f\r\n\t\u202eb"
	if got, want := printable(hostile), `a\u001b[2J\u009b1m\u007f\u000d\u000a\u0009\u202eb`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	const plain = "日本語 é \\ 👩\u200d💻 <b>"
	if got := printable(plain); got != plain {
		t.Errorf("plain text became %s", got)
	}
	line := strings.TrimSuffix(jsonLines(hostile), "\n")
	var back string
	if err := json.Unmarshal([]byte(line), &back); err != nil || back != hostile || printable(line) != line {
		t.Errorf("the JSON %q reads back as %q (%v)", line, back, err)
	}
}

func TestColumnsAlignByTheirWidthOnATerminal(t *testing.T) {
	rows := [][]string{{"日本語.md", "wide"}, {"cafe\u0301.md", "combining"}, {"👩\u200d💻.md", "joined"}, {"a\tb", "escaped"}}
	const want = "PATH       KIND\n" +
		"日本語.md  wide\n" +
		"cafe\u0301.md    combining\n" +
		"👩\u200d💻.md      joined\n" +
		"a\\u0009b   escaped\n"
	if got := table([]string{"PATH", "KIND"}, rows, true); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestWhere(t *testing.T) {
	for text, want := range map[string]string{
		"status=open":     `{"field":"status","equals":"open"}`,
		"status = on ice": `{"field":"status","equals":"on ice"}`,
		"sum=a=b":         `{"field":"sum","equals":"a=b"}`,
		"due=2027-01-04":  `{"field":"due","equals":"2027-01-04"}`,
		"rank=0":          `{"field":"rank","equals":0}`,
		`rank="3"`:        `{"field":"rank","equals":"3"}`,
		"done=false":      `{"field":"done","equals":false}`,
		"name=":           `{"field":"name","equals":""}`,
		"owner":           `{"field":"owner","exists":true}`,
		"!owner":          `{"field":"owner","exists":false}`,
		"status!=open":    "",
		"status==open":    "",
		"rank>=3":         "",
		"rank>3":          "",
		"!status=open":    "",
		"=open":           "",
	} {
		got := ""
		if match, err := parseWhere(text); err == nil {
			got = strings.TrimSpace(jsonLines(match))
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestEndpoint(t *testing.T) {
	for address, want := range map[string]string{
		"http://hub.test:8080":        "http://hub.test:8080/graphql",
		"HTTPS://hub.test/":           "https://hub.test/graphql",
		"https://hub.test/graphql/":   "https://hub.test/graphql",
		"https://hub.test/notes\r\n":  "https://hub.test/notes/graphql",
		"hub.test:8080":               "",
		"file:///var/lib/notewire.db": "",
	} {
		got := ""
		if parsed, err := endpoint(address); err == nil {
			got = parsed.String()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", address, got, want)
		}
	}
}
