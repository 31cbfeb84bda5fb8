package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestCommandsEditANote(t *testing.T) {
	t.Parallel()
	sh := newUserShell(t)
	sh.piping("# Plan\r\n").prints("CREATE\tplan.md\n", "put", "plan.md", "--create")
	sh.piping("# Plan\r\n").prints("", "put", "plan.md")
	sh.piping("other").fails(1, "plan.md", "put", "plan.md", "--create")

	var read struct{ Title, Hash string }
	if err := json.Unmarshal([]byte(sh.ok("get", "plan.md", "--json").Stdout), &read); err != nil || read.Title != "Plan" {
		t.Fatalf("got %+v, %v", read, err)
	}
	for _, want := range []string{"UPDATE\tplan.md\n", "UPDATE\tplan.md\n"} {
		sh.piping("more").prints(want, "put", "plan.md", "--append", "--idempotency-key", "once")
	}
	sh.piping("stale").fails(1, `"code":"CONFLICT"`, "put", "plan.md", "--expect-hash", read.Hash, "--json")
	sh.piping("blind").fails(2, "--expect-hash is empty", "put", "plan.md", "--expect-hash", "")
	sh.fails(1, "plan.md", "mv", "plan.md", "old/", "--expect-hash", read.Hash)
	sh.fails(1, "plan.md", "rm", "plan.md", "--expect-hash", read.Hash)
	sh.prints("# Plan\r\nmore", "get", "plan.md")

	sh.prints("MOVE\told/plan.md\tplan.md\n", "mv", "plan.md", "old/")
	sh.fails(1, "missing.md", "rm", "old/plan.md", "missing.md")
	sh.prints("REMOVE\told/plan.md\n", "remove", "old/plan.md")
	sh.fails(1, "notewire ls", "get", "old/plan.md")
}

func TestPutReadsFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	sh := newUserShell(t, "--max-note-bytes", "1000", "--max-request-bytes", "100000")
	folder := hubtest.Folder(t, map[string]string{
		"bom": "\xef\xbb\xbfé\n", "utf16": "\xff\xfe\xe9\x00\n\x00", "latin1": "\xe9\n", "broken": "---\na: [\n---\n",
	})
	for _, name := range []string{"bom", "utf16"} {
		sh.ok("put", name+".md", filepath.Join(folder, name))
		sh.prints("é\n", "get", name+".md")
	}
	sh.fails(1, "save it as UTF-8", "put", "bom.md", filepath.Join(folder, "latin1"))
	sh.fails(1, "no such file", "put", "bom.md", filepath.Join(folder, "missing"))
	sh.piping(strings.Repeat("x", 1001)).fails(1, "--max-note-bytes", "put", "bom.md")
	sh.piping(strings.Repeat("x", 8<<20)).fails(1, "--max-request-bytes", "put", "bom.md")
	sh.prints("é\n", "get", "bom.md")
	if told := sh.ok("put", "broken.md", filepath.Join(folder, "broken")).Stderr; !strings.Contains(told, "warning: broken.md") {
		t.Errorf("no warning in %q", told)
	}
}

func TestLsPagesAndNarrows(t *testing.T) {
	t.Parallel()
	sh := newUserShell(t, "--max-page-rows", "7")
	var edits []vars
	var all strings.Builder
	for i := range 20 {
		path := fmt.Sprintf("[x] tasks/%02d.md", i)
		edits = append(edits, hubtest.Upsert(path, fmt.Sprintf("---\ntype: task\nrank: %d\n---\n", i%10)))
		all.WriteString(path + "\n")
	}
	sh.hub.Admin.Write(t, append(edits, hubtest.Upsert("b.md", "b"), hubtest.Upsert("a.md", "a"))...)

	sh.prints(all.String()+"a.md\nb.md\n", "ls")
	sh.prints(all.String(), "list", "[x] tasks/")
	sh.prints(all.String(), "ls", "--type", "task")
	sh.prints("a.md\nb.md\n", "ls", "--path", "{a,b}.md")
	sh.prints("b.md\n", "ls", "*.md", "--exclude", "{a,c}.md")
	sh.prints("a.md\nb.md\n", "ls", "--exclude", `\[x\] tasks`)
	sh.prints(all.String(), "ls", "--path", "*tasks/")
	sh.prints("a.md\nb.md\n", "ls", "--where", "!rank")
	sh.prints("[x] tasks/00.md\n[x] tasks/10.md\n", "ls", "--where", "rank=0")
	sh.prints("a.md\nb.md\n[x] tasks/19.md\n", "ls", "--newest", "-n", "3")
	if lines := strings.Count(sh.ok("ls", "-n", "9", "--json").Stdout, "\n"); lines != 9 {
		t.Errorf("got %d tasks, want 9", lines)
	}
}

func TestSearchCommandFindsANote(t *testing.T) {
	t.Parallel()
	sh := newUserShell(t)
	sh.hub.Admin.Write(t, hubtest.Upsert("a.md", "fish & chips"), hubtest.Upsert("b.md", "soup"))
	sh.prints("a.md\tfish & chips\n", "search", "chips", "fish")
	sh.prints("", "search", "bread")
}

func TestNotesCannotActOnATerminal(t *testing.T) {
	t.Parallel()
	sh := newUserShell(t)
	const content = "---\ntitle: \"\\e]0;owned\\a \\x9b2J\\nFAKE\"\n---\nbody \x1b[31m\u009b\rover\ttab"
	sh.hub.Admin.Put(t, "a\u202edm.md", content)
	for _, args := range [][]string{
		{"ls", "--long"}, {"ls", "--json"}, {"get", "a\u202edm.md"}, {"get", "a\u202edm.md", "--json"},
		{"wait", "--from-beginning", "--json", "--content"}, {"mv", "a\u202edm.md", "b\u202edm.md"},
	} {
		shown := sh.onTerminal(args...)
		if !strings.Contains(shown, `\u`) || strings.ContainsAny(shown, "\x1b\a\u009b\r\u202e") || strings.Contains(shown, "\nFAKE") {
			t.Errorf("%q showed %q", args, shown)
		}
	}
	sh.prints(content, "get", "b\u202edm.md")
}
