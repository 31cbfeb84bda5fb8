package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/datadir"
	"github.com/notewire/notewire/internal/store/pgtest"
)

func TestCopyMovesAHubToPostgresWhole(t *testing.T) {
	t.Parallel()
	hubtest.NeedsSQLite(t)
	sh, database := newUserShell(t), pgtest.New(t)
	hub, open := sh.hub, access{Read: []string{"open/**"}}
	readers := []*hubtest.Client{
		hub.NewUser(t, "ada", open), hub.InvitePeer(t, "north", open).Client(), hub.As(hub.Admin.Mint(t, open, 3600)), hub.SignIn(t, "ada"),
	}
	hub.Admin.Write(t, hubtest.Upsert("open/empty.md", ""), hubtest.Upsert("open/garden.md", "# 庭园\nturnips"), hubtest.Upsert("open/gone.md", ""))
	cursor := hub.Admin.Head(t)
	hub.Admin.Write(t, hubtest.Hide("open/gone.md"), hubtest.Upsert("closed.md", ""))
	notes, found := hub.Admin.Notes(t, nil), sh.ok("search", "turnips").Stdout

	sh.fails(1, "stopped", "copy", "--to", database.URL)
	hub.Stop(t)
	sh.fails(1, "notewire copy", "serve", "--listen", "127.0.0.1:0", "--db", database.URL)
	taken := pgtest.New(t)
	hubtest.StartNode(t, taken.URL, "")
	sh.fails(1, "not empty", "copy", "--to", taken.URL)
	sh.fails(1, "holds no hub", "copy", "--to", database.URL, "--data", t.TempDir())
	sh.ok("copy", "--to", database.URL)
	sh.fails(1, "--db", "serve", "--listen", "127.0.0.1:0")

	hub.MoveTo(database)
	hub.Restart(t)
	hubtest.SameNotes(t, hub.Admin.Notes(t, nil), notes)
	if sh.prints(found, "search", "turnips"); !strings.Contains(found, "garden.md") {
		t.Errorf("the search finds %q", found)
	}
	hub.Admin.Put(t, "open/new.md", "")
	for _, reader := range readers {
		page := reader.Drain(t, feed{Cursor: cursor})
		if page.Changes.Want(t, "REMOVE open/gone.md, CREATE open/new.md"); page.Reset {
			t.Error("a cursor resets")
		}
	}
	sh.fails(1, "pg_dump", "backup", filepath.Join(t.TempDir(), "backup.db"))
}

func TestReadersAheadOfARestoredBackupResetAndConverge(t *testing.T) {
	t.Parallel()
	hubtest.NeedsSQLite(t)
	sh, file := newUserShell(t), filepath.Join(t.TempDir(), "backup.db")
	ada := sh.hub.NewUser(t, "ada", access{Read: []string{"**"}})
	var behind, ahead hubtest.Mirror
	sh.hub.Admin.Write(t, numbered("kept", 0, 100)...)
	behind.CatchUp(t, ada, 0)
	sh.ok("backup", file)
	sh.hub.Admin.Write(t, numbered("lost", 100, 150)...)
	ahead.CatchUp(t, ada, 0)
	sh.fails(1, "exists already", "backup", file)
	sh.fails(1, "holds no hub", "backup", file+"2", "--data", t.TempDir())
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("the backup is not private: %v, %v", info, err)
	}

	dir, restored := datadir.Dir(t.TempDir()), &hubtest.Hub{}
	if err := os.Rename(file, dir.Database()); err != nil {
		t.Fatal(err)
	}
	hubtest.Spawn(t, hubtest.Command(t, "serve", "--listen", "127.0.0.1:0", "--data", string(dir), "--new-admin-key"))
	hubtest.Eventually(t, "the hub is ready", func() bool {
		restored.URL, _ = dir.URL()
		return restored.URL != ""
	})
	key, err := dir.Key()
	if err != nil {
		t.Fatal(err)
	}
	restored.As(key).Write(t, numbered("new", 100, 200)...)
	for resets, mirror := range []*hubtest.Mirror{&behind, &ahead} {
		mirror.CatchUp(t, via(restored, ada), 30)
		if hubtest.SameNotes(t, mirror.Notes, restored.As(key).Notes(t, nil)); len(mirror.Notes) != 200 || mirror.Resets != 1+resets {
			t.Errorf("a reader has %d notes after %d resets, want 200 after %d", len(mirror.Notes), mirror.Resets, 1+resets)
		}
	}
}
