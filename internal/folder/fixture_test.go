package folder_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/internal/folder"
)

func TestMain(m *testing.M) { hubtest.Main(m) }

type files = map[string]string

func connect(hub *hubtest.Hub, token string) *client.Client {
	return &client.Client{Endpoint: hub.URL + "/graphql", Prepare: client.Bearer(token)}
}

// vault is a folder that syncs with a hub.
type vault struct {
	folder.Options
	t   *testing.T
	hub folder.Hub

	mutex  sync.Mutex
	events []folder.Event
}

// start runs a hub, and makes a folder that has not been synced yet.
func start(t *testing.T, content files) (*hubtest.Hub, *vault) {
	t.Helper()
	t.Parallel()
	hub := hubtest.Start(t)
	return hub, newVault(t, connect(hub, hub.Key), content)
}

func newVault(t *testing.T, hub folder.Hub, content files) *vault {
	t.Helper()
	v := &vault{t: t, hub: hub}
	v.Options = folder.Options{
		Folder: hubtest.Folder(t, content), StateDir: t.TempDir(), Report: v.record,
		Settle: time.Nanosecond, Grace: time.Millisecond,
	}
	return v
}

func (v *vault) record(event folder.Event) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.events = append(v.events, event)
}

// happened returns the events so far, sorted, like "moved a.md>b.md, uploaded c.md".
func (v *vault) happened() string {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	var parts []string
	for _, event := range v.events {
		if event.PreviousPath != "" {
			event.Path = event.PreviousPath + ">" + event.Path
		}
		parts = append(parts, strings.TrimSpace(string(event.Kind)+" "+event.Path))
	}
	slices.Sort(parts)
	return strings.Join(parts, ", ")
}

func (v *vault) try() (folder.Summary, error) {
	v.events = nil
	return folder.Sync(v.t.Context(), v.hub, v.Options)
}

func (v *vault) sync() folder.Summary {
	v.t.Helper()
	summary, err := v.try()
	v.must(err)
	return summary
}

// syncs runs a sync that must do exactly this.
func (v *vault) syncs(want string) folder.Summary {
	v.t.Helper()
	summary := v.sync()
	if got := v.happened(); got != want {
		v.t.Fatalf("sync did [%s], want [%s]\n%+v", got, want, v.events)
	}
	return summary
}

// said fails the test unless an event's message holds the words.
func (v *vault) said(words string) {
	v.t.Helper()
	if !slices.ContainsFunc(v.events, func(event folder.Event) bool { return strings.Contains(event.Message, words) }) {
		v.t.Fatalf("no event says %q: %+v", words, v.events)
	}
}

func (v *vault) must(err error) {
	v.t.Helper()
	if err != nil {
		v.t.Fatal(err)
	}
}

func (v *vault) path(name string) string { return filepath.Join(v.Folder, name) }

func (v *vault) write(name, content string) {
	v.t.Helper()
	v.must(os.MkdirAll(filepath.Dir(v.path(name)), 0o700))
	v.must(os.WriteFile(v.path(name), []byte(content), 0o600))
}

func (v *vault) rename(name, to string) {
	v.t.Helper()
	v.must(os.MkdirAll(filepath.Dir(v.path(to)), 0o700))
	v.must(os.Rename(v.path(name), v.path(to)))
}

func (v *vault) remove(name string) {
	v.t.Helper()
	v.must(os.RemoveAll(v.path(name)))
}

// all returns every regular file, hidden ones too.
func (v *vault) all() files {
	found := files{}
	_ = fs.WalkDir(os.DirFS(v.Folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(v.path(name)) // A watching sync may just have moved it.
			found[name] = string(data)
		}
		return nil
	})
	return found
}

// notes returns the files that are not hidden.
func (v *vault) notes() files {
	found := v.all()
	for name := range found {
		if strings.Contains("/"+name, "/.") {
			delete(found, name)
		}
	}
	return found
}

func (v *vault) holds(want files) {
	v.t.Helper()
	hubtest.SameNotes(v.t, v.all(), want)
}

// conflictCopy returns the name of the only conflict copy.
func (v *vault) conflictCopy() string {
	v.t.Helper()
	names, err := fs.Glob(os.DirFS(v.Folder), "* (conflict *).md")
	if err != nil || len(names) != 1 {
		v.t.Fatalf("the conflict copies are %q (%v), want one", names, err)
	}
	return names[0]
}

func hubHolds(t *testing.T, hub *hubtest.Hub, want files) {
	t.Helper()
	hubtest.SameNotes(t, hub.Admin.Notes(t, nil), want)
}

func numbered(count int) files {
	content := files{}
	for i := range count {
		content[fmt.Sprintf("notes/%03d.md", i)] = fmt.Sprintln("note", i)
	}
	return content
}
