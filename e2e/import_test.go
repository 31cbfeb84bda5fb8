package e2e

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestImportTakesBothSpellingsOfANameAsOneNote(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	const composed, decomposed = "café.md", "cafe\u0301.md"
	hub.Run(t, "import", hubtest.Folder(t, map[string]string{decomposed: "text"}))
	head := hub.Admin.Head(t)
	hub.Run(t, "import", hubtest.Folder(t, map[string]string{composed: "text"}))
	if hubtest.SameNotes(t, hub.Admin.Notes(t, nil), map[string]string{composed: "text"}); hub.Admin.Head(t) != head {
		t.Error("the other spelling made a change")
	}

	both := hubtest.Folder(t, map[string]string{composed: "one", decomposed: "two", "rest.md": "rest"})
	if entries, _ := os.ReadDir(both); len(entries) < 3 {
		t.Skip("this file system cannot hold both spellings")
	}
	result := hubtest.Run(t, hub.Command(t, "import", both))
	if result.Status == 0 || !strings.Contains(result.Stderr, "caf") || hub.Admin.Note(t, "rest.md") == nil {
		t.Errorf("want the collision named and the rest imported, got %+v", result)
	}
}

func TestImportReadsFrontMatterAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	ada := hub.NewUser(t, "ada", access{Subgraphs: []string{"team"}})
	const clean = "---\nsubgraph: team\n---\ntext\n"
	shared := map[string]string{"bom.md": clean, "utf16.md": clean, "crlf.MD": strings.ReplaceAll(clean, "\n", "\r\n"), "end.md": "---\nSubgraph: Team\n---"}
	broken := map[string]string{"template.md": "---\nsubgraph: team\ncreated: {{date}}\n---\n", "unclosed.md": "---\nsubgraph: team\ntext\n"}
	hub.Run(t, "import", hubtest.Folder(t, map[string]string{
		"bom.md":      "\uFEFF" + clean,
		"utf16.md":    "\xFF\xFE" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"crlf.MD":     shared["crlf.MD"],
		"end.md":      shared["end.md"],
		"template.md": broken["template.md"],
		"unclosed.md": broken["unclosed.md"],
	}))
	hubtest.SameNotes(t, ada.Notes(t, nil), shared)
	for path, line := range map[string]string{"template.md": "line 3", "unclosed.md": "line 1"} {
		if got := hub.Admin.Note(t, path); got.Content != broken[path] || len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], line) {
			t.Errorf("got %+v, want its text and a warning for %s", got, line)
		}
	}
}

func TestWaitPrintsEachNoteOnceAcrossRestarts(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	hub.Admin.Put(t, "first.md", "")
	follower := hubtest.Spawn(t, hub.Command(t, "wait", "--follow", "--from-beginning", "--json"))
	want := []string{"first.md"}
	printed := func() (paths []string) {
		for _, line := range follower.Stdout.Lines() {
			var change hubtest.Change
			if err := json.Unmarshal([]byte(line), &change); err != nil {
				t.Fatal(err)
			}
			if change.Path != "" {
				paths = append(paths, change.Path)
			}
		}
		return paths
	}
	for round := range 3 {
		hubtest.Eventually(t, "wait has printed all", func() bool { return len(printed()) >= len(want) })
		if round == 1 {
			hub.Kill()
		}
		hub.Restart(t)
		for _, change := range hub.Admin.Write(t, numbered("notes", round*20, round*20+20)...).Changes {
			want = append(want, change.Path)
		}
	}
	hubtest.Eventually(t, "wait has printed all", func() bool { return len(printed()) >= len(want) })
	if got := printed(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
