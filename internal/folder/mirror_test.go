package folder_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/folder"
)

// startMirror makes a folder that mirrors, through one hub, what another grants it.
func startMirror(t *testing.T, content files) (provider, consumer *hubtest.Hub, v *vault) {
	t.Helper()
	consumer, v = start(t, nil)
	provider = hubtest.Start(t)
	for path, text := range content {
		provider.Admin.Put(t, path, text)
	}
	invite := provider.InvitePeer(t, "reader", hubtest.Access{Read: []string{"a/**", "b/**"}})
	consumer.Admin.Do(t, `mutation($invite: String!) { addKb(name: "far", invite: $invite) { name } }`, hubtest.Vars{"invite": invite.Invite}).OK(t)
	v.Kb = "far"
	return provider, consumer, v
}

func TestAMirrorFollowsAndSendsNothing(t *testing.T) {
	provider, consumer, v := startMirror(t, files{"a/1.md": "1", "a/2.md": "2", "a/3.md": "3", "b/4.md": "4", "private.md": "p"})
	v.syncs("downloaded a/1.md, downloaded a/2.md, downloaded a/3.md, downloaded b/4.md")

	v.write("a/1.md", "mine")
	v.remove("a/2.md")
	provider.Admin.Write(t, hubtest.Move("a/3.md", "a/three.md"))
	v.syncs("downloaded a/2.md, failed a/1.md, renamed a/3.md>a/three.md")
	v.syncs("")

	provider.SetPeerAccess(t, "reader", hubtest.Access{Read: []string{"a/**"}})
	v.syncs("failed a/1.md, trashed b/4.md")
	v.holds(files{"a/1.md": "mine", "a/2.md": "2", "a/three.md": "3", ".trash/b/4.md": "4"})
	hubHolds(t, consumer, nil)

	v.watch()
	provider.Admin.Put(t, "a/2.md", "live")
	hubtest.Eventually(t, "the edit arrives", func() bool { return v.notes()["a/2.md"] == "live" })
}

func TestAMirrorKeepsWhatARestoreTookBack(t *testing.T) {
	provider, _, v := startMirror(t, files{"a/1.md": "old"})
	restore := provider.Backup(t)
	provider.Admin.Write(t, hubtest.Upsert("a/1.md", "new"), hubtest.Upsert("a/2.md", "added"))
	v.sync()
	restore()
	v.syncs("downloaded a/1.md, trashed a/2.md, warning a/1.md")
	v.holds(files{"a/1.md": "old", ".trash/a/1.md": "new", ".trash/a/2.md": "added"})
}

func TestAMirrorTakesManyNotesFromTheFeed(t *testing.T) {
	provider, _, v := startMirror(t, nil)
	want := files{}
	write := func(from, to int, text string) {
		var edits []hubtest.Vars
		for i := from; i < to; i++ {
			path := fmt.Sprintf("a/%d/%d.md", i%3, i)
			want[path] = fmt.Sprint(text, i)
			edits = append(edits, hubtest.Upsert(path, want[path]))
		}
		provider.Admin.Write(t, edits...)
	}
	direct := v.hub
	v.hub = meddler{Hub: direct, beforeFetch: func() error { return errors.New("notes were asked for by path") }}
	write(0, 100, "first")
	v.sync()
	v.holds(want)

	write(90, 110, "second")
	write(100, 105, "third")
	v.sync()
	v.holds(want)

	// The feed since a kill lacks what the killed run had yet to download.
	write(0, 20, "fourth")
	v.killedAt(folder.Downloaded)
	v.hub = direct
	v.sync()
	hubtest.SameNotes(t, v.notes(), want)
}
