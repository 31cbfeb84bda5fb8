package folder_test

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/folder"
)

// watch starts watching, and returns a function that waits for it to end by itself.
func (v *vault) watch() (ended func() error) {
	v.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	ready, done := make(chan struct{}), make(chan struct{})
	var err error
	go func() {
		defer close(done)
		err = folder.Watch(ctx, v.hub, v.Options, func(folder.Summary) { close(ready) })
	}()
	v.t.Cleanup(func() {
		cancel()
		<-done
	})
	select {
	case <-ready:
	case <-done:
		v.t.Fatalf("watching ended at once: %v", err)
	}
	return func() error {
		select {
		case <-done:
		case <-time.After(hubtest.Patience):
			v.t.Fatalf("still watching, after [%s]", v.happened())
		}
		return err
	}
}

func (v *vault) agreesOn(hub *hubtest.Hub, want files) {
	v.t.Helper()
	hubtest.Eventually(v.t, "both sides have "+strings.Join(sortedNames(want), ", "), func() bool {
		return maps.Equal(v.notes(), want) && maps.Equal(hub.Admin.Notes(v.t, nil), want)
	})
}

func TestEachWayOfSavingIsOneUpdate(t *testing.T) {
	hub, v := start(t, files{"a.md": "0"})
	// No missing or empty file can outlast this, however slow the machine.
	v.Settle, v.Grace = 10*time.Millisecond, time.Hour
	v.watch()
	head, want := hub.Admin.Head(t), files{}
	// Once a later save has arrived, the unfinished one has been looked at too.
	pause := func(mark string) {
		want["mark.md"] = mark
		v.write("mark.md", mark)
		hubtest.Eventually(t, "the mark arrives", func() bool { return hub.Admin.Notes(t, nil)["mark.md"] == mark })
	}
	for text, begin := range map[string]func(){
		"by a temporary file":    func() { v.write("a.md.tmp", "half") },
		"by moving the old away": func() { v.rename("a.md", "a.md~") },
		"by delete and recreate": func() { v.remove("a.md") },
		"by truncate and fill":   func() { v.write("a.md", "") },
	} {
		begin()
		pause(text)
		if _, err := os.Stat(v.path("a.md.tmp")); err == nil {
			v.write("a.md.tmp", text)
			v.rename("a.md.tmp", "a.md")
		} else {
			v.write("a.md", text)
		}
		v.remove("a.md~")
		want["a.md"] = text
		v.agreesOn(hub, want)
	}
	page := hub.Admin.Drain(t, hubtest.Feed{Cursor: head, Filter: hubtest.Vars{"includePatterns": []string{"a.md*"}}})
	page.Changes.Want(t, "UPDATE a.md, UPDATE a.md, UPDATE a.md, UPDATE a.md")
}

func TestWatchingFollowsBothSides(t *testing.T) {
	hub, v := start(t, files{"a/b/c.md": "c", "gone.md": "gone"})
	v.Settle, v.Grace = 10*time.Millisecond, 100*time.Millisecond
	v.watch()
	id := hub.Admin.Note(t, "a/b/c.md").ID

	v.write("new/deep/empty.md", "")
	v.remove("gone.md")
	hub.Admin.Put(t, "hub/h.md", "h")
	v.agreesOn(hub, files{"a/b/c.md": "c", "new/deep/empty.md": "", "hub/h.md": "h"})

	v.rename("a", "z")
	v.remove("new")
	v.agreesOn(hub, files{"z/b/c.md": "c", "hub/h.md": "h"})
	if hub.Admin.Note(t, "z/b/c.md").ID != id {
		t.Error("renaming a folder lost a note's history")
	}

	hub.Stop(t)
	v.write("z/b/c.md", "saved in a renamed folder")
	v.write("hub/h.md", "saved in a folder that sync made")
	hubtest.Eventually(t, "the outage is reported", func() bool { return strings.Contains(v.happened(), "warning") })
	hub.Restart(t)
	v.agreesOn(hub, files{"z/b/c.md": "saved in a renamed folder", "hub/h.md": "saved in a folder that sync made"})
	hub.Admin.Write(t, hubtest.Hide("hub/h.md"), hubtest.Move("z/b/c.md", "c.md"))
	v.agreesOn(hub, files{"c.md": "saved in a renamed folder"})
}

func TestWatchingStopsADeletionThatTricklesIn(t *testing.T) {
	hub, v := start(t, numbered(30))
	ended := v.watch()
	for i, name := range sortedNames(numbered(12)) {
		hub.Admin.Write(t, hubtest.Hide(name))
		hubtest.Eventually(t, name+" is in the trash", func() bool { return i >= 10 || len(v.notes()) == 29-i })
	}
	if _, ok := errors.AsType[*folder.MassDeleteError](ended()); !ok {
		t.Fatalf("watching ended with %v", ended())
	}
	v.stops(0, 2)
}

func TestWatchingStopsWhenTheFolderGoes(t *testing.T) {
	hub, v := start(t, numbered(3))
	ended := v.watch()
	v.must(os.Rename(v.Folder, t.TempDir()+"/away"))
	if err := ended(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("watching ended with %v", err)
	}
	hubHolds(t, hub, numbered(3))
}
