package folder_test

import (
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/folder"
)

func (v *vault) imports(want string) {
	v.t.Helper()
	v.events = nil
	_, err := folder.Import(v.t.Context(), v.hub, v.Folder, v.Scope, v.record)
	v.must(err)
	if got := v.happened(); got != want {
		v.t.Fatalf("import did [%s], want [%s]\n%+v", got, want, v.events)
	}
}

func TestImportTakesWhatItCan(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t, "--max-note-bytes=100", "--max-edits=3")
	hub.Admin.Write(t, hubtest.Upsert("kept.md", "kept"), hubtest.Upsert("a.md", "old"), hubtest.Upsert("Taken.md", "theirs"))
	const template = "---\ndate: {{date}}\nsubgraph: [\n---\n"
	v := newVault(t, connect(hub, hub.Key), files{
		"a.md": "a", "b.MD": "b", "big.md": strings.Repeat("x", 101), "binary.md": "\x00\x01", "taken.md": "mine",
		"template.md": template, "z/z.md": "z", ".git/x.md": "x", "photo.png": "",
	})
	v.must(os.Symlink("a.md", v.path("link.md")))
	v.imports("created b.MD, created template.md, created z/z.md, failed big.md, failed binary.md, failed taken.md, updated a.md, warning template.md")
	v.said("--max-note-bytes")
	hubHolds(t, hub, files{"kept.md": "kept", "Taken.md": "theirs", "a.md": "a", "b.MD": "b", "template.md": template, "z/z.md": "z"})

	head := hub.Admin.Head(t)
	v.Include = []string{"{a,b}.*", "z"}
	v.imports("unchanged a.md, unchanged b.MD, unchanged z/z.md")
	if hub.Admin.Head(t) != head {
		t.Error("importing again changed the hub")
	}
}

func TestImportSeesOneNameInBothUnicodeForms(t *testing.T) {
	hub, v := start(t, files{nfd + ".md": "text"})
	v.imports("created " + nfc + ".md")
	head := hub.Admin.Head(t)
	v.rename(nfd+".md", nfc+".md")
	v.imports("unchanged " + nfc + ".md")
	if !sameName(t, nfc, nfd) && !ignoresCase(t) {
		v.write(nfd+".md", "other")
		v.write("Z.md", "\xff")
		v.write("z.md", "\xff")
		v.imports("failed Z.md, failed " + nfc + ".md, failed z.md, unchanged " + nfc + ".md")
		v.said("collide")
	}
	if hub.Admin.Head(t) != head {
		t.Error("the hub has changed")
	}
}

func TestARoundTripKeepsEveryByte(t *testing.T) {
	content := numbered(300)
	maps.Copy(content, files{
		"日本語/はじめに.md": "# はじめに\n", "a b/c & d #1.md": "no final newline", "crlf.md": "a\r\nb\r\n", "cr.md": "a\rb",
		"empty.md": "", "odd.md": "\u2028<script>\t\x1b\x7f \U0001F600\ufffd  \n\n\n", "front.md": "---\nb:   1 # kept\na: 'x'\n---",
		"large.md": strings.Repeat("a long note\n", 100_000),
	})
	_, v := start(t, content)
	v.sync()

	other := newVault(t, v.hub, nil)
	other.Folder, other.Create = other.path("new"), true
	other.sync()
	other.holds(content)

	out := newVault(t, v.hub, files{"crlf.md": content["crlf.md"], "cr.md": "mine"})
	summary, err := folder.Export(t.Context(), v.hub, out.Folder, folder.Scope{}, out.record)
	v.must(err)
	if want := (map[folder.Kind]int{folder.Exported: len(content) - 2, folder.Unchanged: 1, folder.Failed: 1}); !maps.Equal(summary.Counts, want) {
		t.Errorf("export counted %v, want %v", summary.Counts, want)
	}
	content["cr.md"] = "mine"
	out.holds(content)
}

func TestImportSendsNoTextThatTheHubHas(t *testing.T) {
	_, v := start(t, numbered(300))
	scope := folder.Scope{Prefix: "team"}
	_, err := folder.Import(t.Context(), v.hub, v.Folder, scope, v.record)
	v.must(err)
	summary, err := folder.Import(t.Context(), meddler{Hub: v.hub, beforeWrite: func() error { return errOutage }}, v.Folder, scope, v.record)
	if err != nil || summary.Counts[folder.Unchanged] != 300 {
		t.Errorf("got %+v and %v, want 300 unchanged without a write", summary, err)
	}
}
