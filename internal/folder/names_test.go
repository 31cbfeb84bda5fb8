package folder_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/internal/folder"
	"github.com/notewire/notewire/note"
)

const (
	nfc = "caf\u00e9"
	nfd = "cafe\u0301"
)

// sameName reports whether the temporary folder's disk takes two names for one.
func sameName(t *testing.T, name, other string) bool {
	t.Helper()
	_, err := os.Stat(filepath.Join(hubtest.Folder(t, files{name: ""}), other))
	return err == nil
}

func ignoresCase(t *testing.T) bool { return sameName(t, "a", "A") }

// waitForTheNextTick returns once new files get a later time than those so far.
func waitForTheNextTick(t *testing.T) {
	t.Helper()
	now := func() time.Time {
		info, err := os.Stat(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		return info.ModTime()
	}
	before := now()
	hubtest.Eventually(t, "the disk's clock moves", func() bool { return now().After(before) })
}

func TestFilesAreNotRewrittenForTheirEncoding(t *testing.T) {
	content := files{
		"bom.md":                "\ufeff# BOM\n",
		"utf16.md":              "\xff\xfeh\x00i\x00",
		"crlf.md":               "one\r\ntwo\r\n",
		nfd + "/" + nfd + ".md": "accents",
	}
	hub, v := start(t, content)
	v.sync()
	hubHolds(t, hub, files{"bom.md": "# BOM\n", "utf16.md": "hi", "crlf.md": "one\r\ntwo\r\n", nfc + "/" + nfc + ".md": "accents"})
	v.syncs("")
	v.holds(content)

	hub.Admin.Write(t, hubtest.Upsert(nfc+"/"+nfc+".md", "edited"), hubtest.Upsert(nfc+"/new.md", "\ufeffmarked"))
	head := hub.Admin.Head(t)
	v.sync()
	content[nfd+"/"+nfd+".md"], content[nfd+"/new.md"] = "edited", "\ufeff\ufeffmarked"
	v.holds(content)
	v.StateDir = t.TempDir() // makes it read every file again
	v.syncs("")
	if hub.Admin.Head(t) != head {
		t.Error("the hub has changed")
	}
}

func TestCollidingNamesAreReported(t *testing.T) {
	if ignoresCase(t) || sameName(t, nfc, nfd) {
		t.Skip("this disk cannot hold such names")
	}
	content := files{nfc + ".md": "1", nfd + ".md": "2", "A.md": "3", "a.md": "4", "latin1.md": "caf\xe9", "caf\xe9.md": "5"}
	hub, v := start(t, content)
	v.syncs("failed a.md, failed " + nfc + ".md, failed caf\xe9.md, failed latin1.md, uploaded A.md")
	v.said("Unicode forms")
	v.said("letter case")
	hubHolds(t, hub, files{"A.md": "3"})
	v.holds(content)
}

func TestANoteAndAFileThatDifferInCaseAreOne(t *testing.T) {
	hub, v := start(t, files{"plan.md": "mine"})
	hub.Admin.Put(t, "Plan.md", "theirs")
	v.sync()
	want := files{"Plan.md": "theirs", v.conflictCopy(): "mine"}
	v.holds(want)
	hubHolds(t, hub, want)
}

func TestANameThatCannotBeWrittenIsNoDeletion(t *testing.T) {
	hub, v := start(t, files{"taken.md/inside.txt": "a folder has this name"})
	long := strings.Repeat("why?", 70) + ".md"
	content := files{long: "long", "taken.md": "taken", "fine.md": "fine"}
	for path, text := range content {
		hub.Admin.Put(t, path, text)
	}
	v.syncs("downloaded fine.md, failed taken.md, failed " + long)
	v.said("too long")
	v.syncs("failed taken.md, failed " + long)
	hubHolds(t, hub, content)
	v.holds(files{"taken.md/inside.txt": "a folder has this name", "fine.md": "fine"})
}

func TestSymbolicLinksAreNeverFollowed(t *testing.T) {
	hub, v := start(t, files{"was a folder/a.md": "a", "was a file.md": "b", ".git/keep": ""})
	v.sync()
	outside := hubtest.Folder(t, files{"secret.md": "secret"})
	v.remove("was a folder")
	v.remove("was a file.md")
	links := files{"out": outside, "in": ".git", "was a folder": outside, "was a file.md": outside + "/secret.md", "link.md": outside + "/secret.md"}
	for name, target := range links {
		v.must(os.Symlink(target, v.path(name)))
	}
	want := files{"out/x.md": "x", "in/x.md": "x", "link.md": "x", "was a file.md": "x"}
	for path, text := range want {
		hub.Admin.Put(t, path, text)
	}
	v.syncs("failed in/x.md, failed link.md, failed out/x.md, failed was a file.md, failed was a folder/a.md")
	want["was a folder/a.md"] = "a"
	hubHolds(t, hub, want)
	v.holds(files{".git/keep": ""})
	(&vault{t: t, Options: folder.Options{Folder: outside}}).holds(files{"secret.md": "secret"})
}

// renamer is a hub that gives its notes other paths in the feed.
type renamer struct {
	folder.Hub
	paths []string
}

func (r renamer) ChangesSince(ctx context.Context, feed client.Feed, wait time.Duration) (client.Page, error) {
	page, err := r.Hub.ChangesSince(ctx, feed, wait)
	for _, path := range r.paths {
		page.Changes = append(page.Changes, client.Change{Event: note.Create, Path: path, Hash: note.Hash("x")})
	}
	return page, err
}

func TestPathsFromAHubStayInside(t *testing.T) {
	_, v := start(t, nil)
	paths := []string{"../up.md", "/root.md", "a/../../up.md", `a\b.md`, ".git/hook.md", "a/.b/c.md", ".trash/a.md", "run.sh", "a//b.md", "a\x00.md", nfd + ".md"}
	v.hub = renamer{meddler{Hub: v.hub, beforeFetch: func() error { return errOutage }}, paths}
	if failed := v.sync().Counts[folder.Failed]; failed != len(paths) {
		t.Errorf("%d of %d paths were refused: %s", failed, len(paths), v.happened())
	}
	v.holds(nil)
}

func TestExportKnowsAFileInTheOtherUnicodeForm(t *testing.T) {
	content := files{nfd + "/" + nfd + ".md": "same", nfd + ".md": "mine"}
	hub, v := start(t, content)
	hub.Admin.Write(t, hubtest.Upsert(nfc+"/"+nfc+".md", "same"), hubtest.Upsert(nfc+".md", "theirs"))
	_, err := folder.Export(t.Context(), v.hub, v.Folder, folder.Scope{}, v.record)
	v.must(err)
	if got, want := v.happened(), "failed "+nfc+".md, unchanged "+nfc+"/"+nfc+".md"; got != want {
		t.Errorf("export did [%s], want [%s]", got, want)
	}
	v.holds(content)
}

func TestATextThatWouldNotReadBackIsNotWritten(t *testing.T) {
	hub, v := start(t, files{"a.md": "0"})
	v.sync()
	hub.Admin.Put(t, "a.md", "a\x00b")
	v.syncs("failed a.md")
	v.said("NUL")
	v.holds(files{"a.md": "0"})
	hub.Admin.Put(t, "a.md", "2")
	v.syncs("downloaded a.md")
	v.holds(files{"a.md": "2"})
}
