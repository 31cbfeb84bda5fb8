package folder_test

import (
	"errors"
	"io/fs"
	"os"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/folder"
)

func (v *vault) stops(missing, removed int) {
	v.t.Helper()
	_, err := v.try()
	if stop, ok := errors.AsType[*folder.MassDeleteError](err); !ok || stop.Missing != missing || stop.Removed != removed {
		v.t.Fatalf("got %v, want a stop for %d missing and %d removed", err, missing, removed)
	}
}

func TestAnAbsentFolderDeletesNothing(t *testing.T) {
	content := numbered(100)
	hub, v := start(t, content)
	v.Create = true
	v.sync()
	away := t.TempDir() + "/away"

	v.must(os.Rename(v.Folder, away))
	if _, err := v.try(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing folder gave %v", err)
	}
	v.must(os.WriteFile(v.Folder, nil, 0o600))
	if _, err := v.try(); err == nil {
		t.Error("a folder that cannot be listed gave no error")
	}
	v.must(os.Remove(v.Folder))
	v.must(os.Mkdir(v.Folder, 0o700))
	v.stops(100, 0)
	v.stops(100, 0)
	hubHolds(t, hub, content)

	v.must(os.Remove(v.Folder))
	v.must(os.Rename(away, v.Folder))
	v.syncs("")
}

func TestAnUnreadableFolderDeletesNothing(t *testing.T) {
	if shut := t.TempDir() + "/shut"; os.Mkdir(shut, 0) != nil || folder.Check(shut) == nil {
		t.Skip("this user can read every folder")
	}
	content := files{"shut/a.md": "a", "b.md": "b"}
	hub, v := start(t, content)
	v.sync()
	v.rename("b.md", "shut/b.md")
	v.must(os.Chmod(v.path("shut"), 0))
	v.syncs("failed b.md, failed shut")
	v.said("permission denied")
	v.must(os.Chmod(v.path("shut"), 0o700))

	v.must(os.Chmod(v.Folder, 0))
	if _, err := v.try(); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v", err)
	}
	v.must(os.Chmod(v.Folder, 0o700))
	hubHolds(t, hub, content)
	v.syncs("moved b.md>shut/b.md")
}

func TestASmallFolderThatIsVacantDeletesNothing(t *testing.T) {
	_, v := start(t, numbered(3))
	v.sync()
	v.remove("notes")
	v.stops(3, 0)
	v.Restore = true
	v.sync()
	v.holds(numbered(3))
}

func TestMassDeletionNeedsConsent(t *testing.T) {
	hub, v := start(t, numbered(60))
	v.sync()
	other := newVault(t, v.hub, nil)
	other.sync()
	remove := func(count int) {
		for name := range numbered(count) {
			v.remove(name)
		}
	}
	remove(15) // exactly a quarter
	v.sync()
	remove(27) // 12 of 45
	v.stops(12, 0)
	if got := len(hub.Admin.Notes(t, nil)); got != 45 {
		t.Fatalf("the hub has %d notes, want 45", got)
	}
	v.AllowMassDelete = true
	v.sync()
	v.AllowMassDelete = false
	remove(37) // 10 of 33
	v.sync()

	other.stops(0, 37)
	other.holds(numbered(60))
	other.AllowMassDelete = true
	if trashed := other.sync().Counts[folder.Trashed]; trashed != 37 || len(other.all()) != 60 {
		t.Errorf("%d files went to the trash and %d exist, want 37 and 60", trashed, len(other.all()))
	}
	hubtest.SameNotes(t, other.notes(), v.notes())
}

func TestAChangedViewDeletesNothing(t *testing.T) {
	content := files{"a/1.md": "1", "b/2.md": "2"}
	hub, v := start(t, content)
	v.sync()
	admin := v.hub

	v.Include = []string{"a"}
	v.syncs("")
	v.remove("b")
	v.Include = nil
	v.syncs("downloaded b/2.md")

	hub.NewUser(t, "ada", hubtest.Access{Write: []string{"a/**"}})
	v.hub = connect(hub, hub.NewToken(t, "ada").Secret)
	v.write("a/1.md", "edited")
	v.syncs("failed b/2.md, uploaded a/1.md")
	v.hub = admin
	v.syncs("")

	v.Prefix = "elsewhere"
	v.syncs("uploaded a/1.md, uploaded b/2.md")
	v.Prefix = ""
	fresh := hubtest.Start(t)
	v.hub = connect(fresh, fresh.Key)
	v.syncs("uploaded a/1.md, uploaded b/2.md")
	v.holds(files{"a/1.md": "edited", "b/2.md": "2"})
}

func TestARevocationSparesUnsyncedEdits(t *testing.T) {
	hub, v := start(t, nil)
	hub.Admin.Write(t, hubtest.Upsert("a/1.md", "1"), hubtest.Upsert("b/2.md", "2"), hubtest.Upsert("b/3.md", "3"))
	hub.NewUser(t, "ada", hubtest.Access{Write: []string{"**"}})
	v.hub = connect(hub, hub.NewToken(t, "ada").Secret)
	v.sync()
	v.write("b/3.md", "edited")
	hub.SetUserAccess(t, "ada", hubtest.Access{Write: []string{"a/**"}})
	v.syncs("failed b/3.md, trashed b/2.md")
	v.holds(files{"a/1.md": "1", "b/3.md": "edited", ".trash/b/2.md": "2"})
}

func TestARestoredHubGetsTheNewerFilesBack(t *testing.T) {
	hub, v := start(t, files{"newer.md": "old", "forked.md": "old", "same.md": "same"})
	v.sync()
	restore := hub.Backup(t)
	v.write("newer.md", "new")
	v.write("forked.md", "new")
	v.write("added.md", "added")
	v.sync()
	restore()
	hub.Admin.Put(t, "forked.md", "written after the restore")
	v.sync()
	v.said("restore")
	want := files{"newer.md": "new", "added.md": "added", "same.md": "same", "forked.md": "written after the restore", v.conflictCopy(): "new"}
	v.holds(want)
	hubHolds(t, hub, want)
}
