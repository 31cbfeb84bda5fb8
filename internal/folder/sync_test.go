package folder_test

import (
	"context"
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/internal/folder"
)

func TestChangesGoBothWays(t *testing.T) {
	hub, v := start(t, files{"a.md": "a", "deep/b.MD": "b", "empty.md": "", "photo.png": "x", ".obsidian/c.md": "c"})
	hub.Admin.Put(t, "from/hub.md", "hub")
	summary := v.syncs("downloaded from/hub.md, uploaded a.md, uploaded deep/b.MD, uploaded empty.md")
	if summary.OtherFiles != 1 {
		t.Errorf("counted %d other files, want 1", summary.OtherFiles)
	}
	v.syncs("")

	v.write("a.md", "A") // the same size, and perhaps the same tick of the clock
	v.remove("empty.md")
	hub.Admin.Write(t, hubtest.Upsert("deep/b.MD", "b2"), hubtest.Hide("from/hub.md"))
	v.syncs("downloaded deep/b.MD, hidden empty.md, trashed from/hub.md, uploaded a.md")
	hubHolds(t, hub, files{"a.md": "A", "deep/b.MD": "b2"})
	v.holds(files{"a.md": "A", "deep/b.MD": "b2", "photo.png": "x", ".obsidian/c.md": "c", ".trash/from/hub.md": "hub"})
	if info, err := os.Stat(v.path("deep/b.MD")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the replaced file has lost its permissions: %v, %v", info, err)
	}
	if _, err := os.Stat(v.path("from")); err == nil {
		t.Error("the emptied folder is still there")
	}
	v.syncs("")
}

func TestASyncWithNothingToDoReadsNoFile(t *testing.T) {
	hub := hubtest.Start(t)
	v := newVault(t, connect(hub, hub.Key), files{"up.md": "up"})
	v.Settle, v.Grace = 0, 0 // the defaults
	hub.Admin.Put(t, "down.md", "down")
	v.syncs("downloaded down.md, uploaded up.md")
	folder.ForbidReads(t)
	v.syncs("")
	v.write("up.md", "UP")
	v.syncs("failed up.md")
}

func TestBothSidesChanged(t *testing.T) {
	hub, v := start(t, files{"both.md": "0", "edited here.md": "1", "edited there.md": "2", "alike.md": "3"})
	v.sync()
	v.write("both.md", "mine")
	v.write("edited here.md", "kept here")
	v.remove("edited there.md")
	v.write("alike.md", "same")
	hub.Admin.Write(t, hubtest.Upsert("both.md", "theirs"), hubtest.Hide("edited here.md"),
		hubtest.Upsert("edited there.md", "kept there"), hubtest.Upsert("alike.md", "same"))
	v.sync()
	want := files{"both.md": "theirs", v.conflictCopy(): "mine", "edited here.md": "kept here", "edited there.md": "kept there", "alike.md": "same"}
	v.holds(want)
	hubHolds(t, hub, want)
}

func TestRenamesKeepTheNote(t *testing.T) {
	hub, v := start(t, files{"a.md": "a", "Plans/A.md": "plan", "old/x.md": "", "old/y.md": "", "copied.md": "c"})
	v.sync()
	other := newVault(t, v.hub, nil)
	other.sync()
	moves := files{"a.md": "b.md", "Plans/A.md": "plans/a.md", "old/x.md": "new/x.md", "old/y.md": "new/y.md", "copied.md": "copy.md"}
	ids := files{}
	for from, to := range moves {
		ids[to] = hub.Admin.Note(t, from).ID
	}
	v.rename("a.md", "b.md")
	v.rename("Plans", "plans")
	v.rename("plans/A.md", "plans/a.md")
	v.write("plans/a.md", "plan, edited")
	v.rename("old", "new")
	v.write("copy.md", "c")
	v.remove("copied.md")
	v.syncs("moved Plans/A.md>plans/a.md, moved a.md>b.md, moved copied.md>copy.md, moved old/x.md>new/x.md, moved old/y.md>new/y.md, uploaded plans/a.md")
	for path, id := range ids {
		if got := hub.Admin.Note(t, path).ID; got != id {
			t.Errorf("%s has the id %s, want %s", path, got, id)
		}
	}

	other.write("a.md", "edited before the move arrived")
	other.sync()
	want := files{"b.md": "edited before the move arrived", "plans/a.md": "plan, edited", "new/x.md": "", "new/y.md": "", "copy.md": "c"}
	hubHolds(t, hub, want)
	if ignoresCase(t) {
		want["Plans/a.md"] = want["plans/a.md"]
		delete(want, "plans/a.md")
	}
	other.holds(want)
	other.syncs("")
}

func TestANewFileIsNoRenameOfADeletedOne(t *testing.T) {
	_, v := start(t, files{"a.md": "a"})
	v.sync()
	waitForTheNextTick(t)
	v.remove("a.md")
	v.write("b.md", "b") // often gets the same inode
	v.syncs("hidden a.md, uploaded b.md")
}

func TestADryRunChangesNothing(t *testing.T) {
	hub, v := start(t, files{"a.md": "a", "b.md": "b", "c.md": "c", "d.md": "d"})
	v.sync()
	v.write("a.md", "a2")
	v.remove("b.md")
	v.rename("d.md", "e.md")
	head := hub.Admin.Write(t, hubtest.Hide("c.md"), hubtest.Upsert("f.md", "f")).Cursor
	before := v.all()
	const want = "downloaded f.md, hidden b.md, moved d.md>e.md, trashed c.md, uploaded a.md"
	v.DryRun = true
	v.syncs(want)
	v.holds(before)
	if hub.Admin.Head(t) != head {
		t.Error("the hub has changed")
	}
	v.DryRun = false
	v.syncs(want)
}

func TestScopeNarrowsBothSides(t *testing.T) {
	hub, v := start(t, files{"a.md": "a", "drafts/d.md": "d"})
	hub.Admin.Write(t, hubtest.Upsert("team [1]/b.md", "b"), hubtest.Upsert("team [1]/drafts/e.md", "e"), hubtest.Upsert("other.md", "o"))
	v.Scope = folder.Scope{Prefix: "team [1]/", Exclude: []string{"drafts"}}
	v.syncs("downloaded b.md, uploaded a.md")
	hubHolds(t, hub, files{"team [1]/a.md": "a", "team [1]/b.md": "b", "team [1]/drafts/e.md": "e", "other.md": "o"})
}

func TestReadOnlyNotesAreReportedOnce(t *testing.T) {
	hub, v := start(t, nil)
	hub.Admin.Write(t, hubtest.Upsert("fixed/a.md", "a"), hubtest.Upsert("fixed/b.md", "b"), hubtest.Upsert("own/c.md", "c"))
	hub.NewUser(t, "ada", hubtest.Access{Read: []string{"fixed/**"}, Write: []string{"own/**"}})
	v.hub = connect(hub, hub.NewToken(t, "ada").Secret)
	v.sync()
	v.write("fixed/a.md", "mine")
	v.remove("fixed/b.md")
	v.write("own/c.md", "c2")
	v.syncs("downloaded fixed/b.md, failed fixed/a.md, failed fixed/b.md, uploaded own/c.md")

	direct := v.hub
	v.hub = meddler{Hub: direct, beforeWrite: func() error { return errors.New("a refused write was tried again") }}
	if summary := v.syncs(""); summary.ReadOnly != 1 {
		t.Errorf("counted %d read-only files, want 1", summary.ReadOnly)
	}
	v.holds(files{"fixed/a.md": "mine", "fixed/b.md": "b", "own/c.md": "c2"})

	v.hub = direct
	hub.SetUserAccess(t, "ada", hubtest.Access{Write: []string{"**"}})
	v.syncs("uploaded fixed/a.md")
}

func TestOnlyOneSyncRunsOnAFolder(t *testing.T) {
	_, v := start(t, files{"a.md": "a"})
	link := t.TempDir() + "/link"
	v.must(os.Symlink(v.Folder, link))
	second, direct := v.Options, v.hub
	second.Folder = link
	var err error
	v.hub = meddler{Hub: direct, beforeWrite: func() error {
		_, err = folder.Sync(t.Context(), direct, second)
		return nil
	}}
	v.syncs("uploaded a.md")
	if err == nil || !strings.Contains(err.Error(), "already running") {
		t.Errorf("the second sync gave %v", err)
	}
}

func TestEditsDuringASyncAreKept(t *testing.T) {
	hub, v := start(t, files{"a.md": "0"})
	v.sync()
	direct := v.hub

	hub.Admin.Put(t, "a.md", "theirs")
	v.hub = meddler{Hub: direct, beforeFetch: once(func() { v.write("a.md", "saved while fetching") })}
	v.sync()
	v.holds(files{"a.md": "theirs", v.conflictCopy(): "saved while fetching"})
	v.remove(v.conflictCopy())

	v.write("a.md", "mine")
	v.hub = meddler{Hub: direct, beforeWrite: once(func() { hub.Admin.Put(t, "a.md", "written while sending") })}
	v.sync()
	hubHolds(t, hub, files{"a.md": "written while sending", v.conflictCopy(): "mine"})
}

func TestALostAnswerMakesNoConflict(t *testing.T) {
	hub, v := start(t, files{"a.md": "0"})
	v.sync()
	direct := v.hub
	v.write("a.md", "1")
	v.hub = meddler{Hub: direct, afterWrite: func() error { return errOutage }}
	if _, err := v.try(); !errors.Is(err, errOutage) {
		t.Fatalf("got %v", err)
	}
	v.hub = direct
	v.write("a.md", "2")
	v.syncs("uploaded a.md")
	hubHolds(t, hub, files{"a.md": "2"})
}

// meddler acts between the steps of a sync. An error takes the place of the answer.
type meddler struct {
	folder.Hub
	beforeWrite, afterWrite, beforeFetch func() error
}

func call(hook func() error) error {
	if hook == nil {
		return nil
	}
	return hook()
}

func once(act func()) func() error {
	return func() error {
		act()
		act = func() {}
		return nil
	}
}

func (m meddler) UpdateNotes(ctx context.Context, update client.Update) (client.UpdateResult, error) {
	if err := call(m.beforeWrite); err != nil {
		return client.UpdateResult{}, err
	}
	result, err := m.Hub.UpdateNotes(ctx, update)
	if err == nil {
		err = call(m.afterWrite)
	}
	return result, err
}

func (m meddler) Do(ctx context.Context, query string, variables client.Variables, result any) error {
	if err := call(m.beforeFetch); err != nil {
		return err
	}
	return m.Hub.Do(ctx, query, variables, result)
}

func TestAnEditDoesNotLandInAnotherNoteOfTheSameTemplate(t *testing.T) {
	hub, v := start(t, files{"private/diary.md": "# Today"})
	v.sync()
	v.write("private/diary.md", "# Today: a secret")
	hub.Admin.Write(t, hubtest.Hide("private/diary.md"), hubtest.Upsert("shared/minutes.md", "# Today"))
	v.syncs("downloaded shared/minutes.md, uploaded private/diary.md")
	hubHolds(t, hub, files{"private/diary.md": "# Today: a secret", "shared/minutes.md": "# Today"})
}

func TestWhatIsAppendedToAnOpenFileIsKept(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this system does not tell whether a file is open")
	}
	hub, v := start(t, files{"log.md": "one\n"})
	v.sync()
	log, err := os.OpenFile(v.path("log.md"), os.O_WRONLY|os.O_APPEND, 0)
	v.must(err)
	hub.Admin.Put(t, "log.md", "theirs")
	v.sync()
	_, err = log.WriteString("two\n")
	v.must(errors.Join(err, log.Close()))
	v.sync()
	hubHolds(t, hub, files{"log.md": "theirs", v.conflictCopy(): "one\ntwo\n"})
}
