package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

var lowLimits = []string{
	"--max-note-bytes=1000", "--max-front-matter-bytes=100", "--max-path-bytes=100", "--max-request-bytes=20000", "--max-edits=3",
	"--max-page-rows=600", "--max-patterns=3", "--max-wait-seconds=5", "--max-query-bytes=8000", "--max-query-tokens=800",
	"--max-query-depth=6", "--max-query-cost=20000", "--max-consumers=1", "--max-watches=1", "--max-streams-per-credential=1",
}

func filler(bytes int) string { return strings.Repeat("x", bytes) }

func patterns(count int) (distinct []string) {
	for i := range count {
		distinct = append(distinct, fmt.Sprint(i, "/**"))
	}
	return distinct
}

func TestLimitsHoldAtThePeerEndpoint(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t, lowLimits...)
	peer := hub.InvitePeer(t, "lab", access{Read: []string{"**"}}).Client()
	peer.Poll(t, feed{Limit: 600, Filter: vars{"includePatterns": patterns(3)}})
	for flag, response := range map[string]*hubtest.Response{
		"max-page-rows":     peer.Ask(t, feed{Limit: 601}),
		"max-patterns":      peer.Ask(t, feed{Filter: vars{"includePatterns": patterns(4)}}),
		"max-path-bytes":    peer.Ask(t, feed{Filter: vars{"includePatterns": []string{filler(101)}}}),
		"max-wait-seconds":  peer.Ask(t, feed{Wait: 6}),
		"max-request-bytes": peer.Ask(t, feed{Cursor: filler(20_000)}),
		"max-query-bytes":   peer.Do(t, filler(8001), nil),
		"max-query-tokens":  peer.Do(t, "{ viewer {"+aliased(267, "name")+"} }", nil),
		"max-query-depth":   peer.Do(t, "{ __schema { types { ofType { ofType { ofType { ofType { name } } } } } } }", nil),
		"max-query-cost":    peer.Do(t, "{ changesSince(limit: 600) { changes {"+aliased(40, "path")+"} } }", nil),
	} {
		t.Run(flag, func(t *testing.T) { response.Refused(t, "LIMIT_EXCEEDED", "--"+flag) })
	}
}

func TestLimitsHoldThroughMCP(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t, lowLimits...)
	call := func(tool string, arguments vars) *hubtest.Response {
		response, err := hub.Admin.TryTool(tool, arguments)
		if err != nil {
			t.Fatal(err)
		}
		return response
	}
	edit := func(edits ...vars) *hubtest.Response { return call("edit_notes", vars{"edits": edits}) }
	edit(hubtest.Upsert(filler(97)+".md", filler(1000))).Refused(t, "")
	call("changes_since", vars{"consumer": "first"}).Refused(t, "")
	for flag, response := range map[string]*hubtest.Response{
		"max-note-bytes":         edit(hubtest.Upsert("a.md", filler(1001))),
		"max-front-matter-bytes": edit(hubtest.Upsert("a.md", hubtest.InSubgraph(filler(100), ""))),
		"max-path-bytes":         edit(hubtest.Upsert(filler(98)+".md", "")),
		"max-request-bytes":      edit(hubtest.Upsert("a.md", filler(20_000))),
		"max-edits":              edit(numbered("a", 0, 4)...),
		"max-patterns":           call("list_notes", vars{"filter": vars{"includePatterns": patterns(4)}}),
		"max-consumers":          call("changes_since", vars{"consumer": "second"}),
	} {
		t.Run(flag, func(t *testing.T) { response.Refused(t, "LIMIT_EXCEEDED", "--"+flag) })
	}
	hub.Admin.Listen(t, feed{})
	call("changes_since", vars{"waitSeconds": 1}).Refused(t, "TOO_MANY_STREAMS", "--max-streams-per-credential")
	if notes := hub.Admin.Notes(t, nil); len(notes) != 1 {
		t.Errorf("the hub has %d notes, want the one that was within the limits", len(notes))
	}
}

func TestLimitsHoldThroughCommands(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t, lowLimits...)
	hub.Run(t, "watch", "add", "first")
	for _, c := range []struct {
		flag, input string
		args        []string
	}{
		{"max-note-bytes", filler(1001), []string{"put", "a.md"}},
		{"max-note-bytes", "", []string{"import", hubtest.Folder(t, map[string]string{"a.md": filler(1001)})}},
		{"max-front-matter-bytes", hubtest.InSubgraph(filler(100), ""), []string{"put", "a.md"}},
		{"max-path-bytes", "text", []string{"put", filler(98) + ".md"}},
		// The hub answers long before this much is sent.
		{"max-request-bytes", filler(5 << 20), []string{"put", "a.md"}},
		{"max-page-rows", "", []string{"search", "word", "-n", "601"}},
		{"max-patterns", "", slices.Concat([]string{"ls"}, patterns(4))},
		{"max-patterns", "", []string{"wait", "--path", "{a,b}{c,d}"}},
		{"max-patterns", "", []string{"user", "add", "ada", "--read", "{a,b}{c,d}"}},
		{"max-watches", "", []string{"watch", "add", "second"}},
	} {
		cmd := hub.Command(t, c.args...)
		cmd.Stdin = strings.NewReader(c.input)
		if result := hubtest.Run(t, cmd); result.Status != 1 || !strings.Contains(result.Stderr+result.Stdout, "--"+c.flag) {
			t.Errorf("%.60q: want --%s named, got %+v", c.args, c.flag, result)
		}
	}
}

// Without a bound, none of these would end within the test's patience.
func TestInputsThatExplodeAreCutShort(t *testing.T) {
	t.Parallel()
	admin := hubtest.Start(t).Admin
	laughs := "---\nl0: &l0 [x, x]\n"
	for i := range 60 {
		laughs += fmt.Sprintf("l%d: &l%[1]d [*l%d, *l%[2]d]\n", i+1, i)
	}
	for _, frontMatter := range []string{laughs, "---\na: " + strings.Repeat("[", 100_000) + "\n"} {
		if admin.Put(t, "yaml.md", frontMatter+"---\n"); len(admin.Note(t, "yaml.md").Warnings) == 0 {
			t.Errorf("no warning of %.40q", frontMatter)
		}
	}
	for _, piece := range []string{">", "- ", "[", "*a ", "![[deep]]"} {
		admin.Put(t, "deep.md", strings.Repeat(piece, 100_000))
		if got := admin.Do(t, `{ note(path: "deep.md") { html links { path } } }`, nil); got.Code() != "LIMIT_EXCEEDED" {
			got.OK(t)
		}
	}
	admin.Put(t, strings.Repeat("a/", 500)+"a.md", "")
	admin.Put(t, strings.Repeat("a", 1000)+".md", "")
	for _, glob := range []string{strings.Repeat("*a", 400) + "b*", strings.Repeat("**/a/", 150) + "b/**", strings.Repeat("{a,b}", 100)} {
		got := admin.Do(t, `query($glob: String!) { notes(filter: {includePatterns: [$glob]}) { totalCount } }`, vars{"glob": glob})
		if got.Code() != "LIMIT_EXCEEDED" && !strings.Contains(got.Body, `"totalCount":0`) {
			t.Errorf("%.20s… gives %s", glob, got)
		}
	}
}
