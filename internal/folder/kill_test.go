package folder_test

import (
	"context"
	"errors"
	"os"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/internal/folder"
)

// killedAt runs a sync up to its first event of a kind, and leaves the state as it
// was on disk at that moment.
func (v *vault) killedAt(kind folder.Kind) {
	v.t.Helper()
	options := v.Options
	options.Report = func(event folder.Event) {
		if event.Kind == kind {
			v.StateDir = v.t.TempDir()
			v.must(os.CopyFS(v.StateDir, os.DirFS(options.StateDir)))
			panic(errKilled)
		}
	}
	defer func() {
		if cause := recover(); cause != any(errKilled) {
			v.t.Fatalf("sync was not killed at %q: %v", kind, cause)
		}
	}()
	_, err := folder.Sync(v.t.Context(), v.hub, options)
	v.must(err)
}

func TestAKillMakesNoEditOfSyncsOwnWork(t *testing.T) {
	t.Parallel()
	put, hide := hubtest.Upsert, hubtest.Hide
	move := hubtest.Move("a.md", "d/b.md")
	for _, c := range []struct {
		name          string
		at            folder.Kind
		before, after hubtest.Vars
		next          string
		want          files
	}{
		{"replaced", folder.Downloaded, put("a.md", "1"), put("a.md", "2"), "downloaded a.md", files{"a.md": "2"}},
		{"replaced and reverted", folder.Downloaded, put("a.md", "1"), put("a.md", "0"), "downloaded a.md", files{"a.md": "0"}},
		{"new", folder.Downloaded, put("b.md", "1"), put("b.md", "2"), "downloaded b.md", files{"a.md": "0", "b.md": "2"}},
		{"new and hidden", folder.Downloaded, put("b.md", "1"), hide("b.md"), "trashed b.md", files{"a.md": "0"}},
		{"renamed", folder.Renamed, move, put("d/b.md", "1"), "downloaded d/b.md", files{"d/b.md": "1"}},
		{"trashed and brought back", folder.Trashed, hide("a.md"), put("a.md", "0"), "downloaded a.md", files{"a.md": "0"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			hub, v := start(t, files{"a.md": "0"})
			v.sync()
			hub.Admin.Write(t, c.before)
			v.killedAt(c.at)
			hub.Admin.Write(t, c.after)
			v.syncs(c.next)
			hubHolds(t, hub, c.want)
			hubtest.SameNotes(t, v.notes(), c.want)
		})
	}
}

func TestAKillTakesNoUnwrittenFileAsWritten(t *testing.T) {
	hub, v := start(t, files{"a.md": "0", "b.md": "0", "c.md": "0"})
	v.sync()
	for _, path := range []string{"a.md", "b.md", "c.md", "d.md"} {
		hub.Admin.Put(t, path, "theirs")
	}
	v.killedAt(folder.Downloaded)
	v.write("c.md", "mine")
	v.sync()
	hubHolds(t, hub, files{"a.md": "theirs", "b.md": "theirs", "c.md": "theirs", "d.md": "theirs", v.conflictCopy(): "mine"})
}

func TestAKillAfterAnUploadMakesNoConflict(t *testing.T) {
	hub, v := start(t, files{"a.md": "0"})
	v.sync()
	v.write("a.md", "1")
	v.killedAt(folder.Uploaded)
	v.write("a.md", "2")
	v.syncs("uploaded a.md")
	hubHolds(t, hub, files{"a.md": "2"})
}

// A slow hub may take a write after its sender has given up and sent the next.
func TestAnUploadThatLandsLateMakesNoConflict(t *testing.T) {
	hub, v := start(t, files{"a.md": "0"})
	v.sync()
	direct := v.hub
	var late client.Update
	v.hub = stalledHub{direct, &late}
	v.write("a.md", "1")
	for range 2 {
		if _, err := v.try(); !errors.Is(err, errOutage) {
			t.Fatalf("got %v", err)
		}
	}
	v.write("a.md", "2")
	v.hub = meddler{Hub: direct, beforeWrite: once(func() {
		_, err := direct.UpdateNotes(t.Context(), late)
		v.must(err)
	})}
	v.syncs("uploaded a.md")
	hubHolds(t, hub, files{"a.md": "2"})
}

// stalledHub holds on to a write, and does not answer.
type stalledHub struct {
	folder.Hub
	held *client.Update
}

func (h stalledHub) UpdateNotes(_ context.Context, update client.Update) (client.UpdateResult, error) {
	*h.held = update
	return client.UpdateResult{}, errOutage
}
