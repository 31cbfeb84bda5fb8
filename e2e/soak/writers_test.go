//go:build soak

package soak

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/notewire/notewire/e2e/hubtest"
)

const counterName = "/count.md"

// commit sends edits under one key until the hub answers.
func commit(ctx context.Context, t *testing.T, client *hubtest.Client, key string, edits ...vars) {
	for ; ctx.Err() == nil; pause(ctx, 50*time.Millisecond) {
		if response, err := client.Try(hubtest.UpdateNotes, vars{"key": key, "edits": edits}); err == nil {
			if response.Data == nil {
				t.Errorf("a write failed: %s", response)
			}
			return
		}
	}
}

// writer edits, moves and hides notes of its own, and numbers each call in its counter.
type writer struct {
	client          *hubtest.Client
	folder, counter string
	random          *rand.Rand
	notes           map[string]string
	calls           int
}

func newWriter(id int, client *hubtest.Client) *writer {
	folder := fmt.Sprint("writer", id)
	return &writer{client: client, folder: folder, counter: folder + counterName, random: rand.New(rand.NewPCG(1, uint64(id))), notes: map[string]string{}}
}

func (w *writer) write(ctx context.Context, t *testing.T, n int) {
	pick := func() string { return fmt.Sprintf("%s/%d.md", w.folder, w.random.IntN(40)) }
	path, to := pick(), pick()
	var edit vars
	switch roll := w.random.IntN(40); {
	case w.notes[path] != "" && roll == 0:
		edit = hubtest.Hide(path)
		delete(w.notes, path)
	case w.notes[path] != "" && w.notes[to] == "" && roll < 10:
		edit, w.notes[to] = hubtest.Move(path, to), w.notes[path]
		delete(w.notes, path)
	default:
		w.notes[path] = strings.Repeat(fmt.Sprintln("call", n, "of", w.folder), 200)
		edit = hubtest.Upsert(path, w.notes[path])
	}
	w.notes[w.counter], w.calls = fmt.Sprint(n), n+1
	commit(ctx, t, w.client, fmt.Sprint(w.folder, "-", n), edit, hubtest.Upsert(w.counter, w.notes[w.counter]))
}

// tickets are notes that a watch reports to a webhook.
type tickets struct {
	client  *hubtest.Client
	written map[string]string

	mu sync.Mutex
	// fires has the id of the fire that told of each path.
	fires map[string]string
}

func watchTickets(t *testing.T, hub *hubtest.Hub) *tickets {
	ts := &tickets{client: hub.Admin, written: map[string]string{}, fires: map[string]string{}}
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var message struct {
			Data struct {
				ID      string
				Changes hubtest.Changes
			}
		}
		_ = json.NewDecoder(r.Body).Decode(&message) // A call that a kill cut off is made again.
		ts.mu.Lock()
		defer ts.mu.Unlock()
		for _, change := range message.Data.Changes {
			if earlier := ts.fires[change.Path]; earlier != "" && earlier != message.Data.ID {
				t.Errorf("%s is in two fires", change.Path)
			}
			ts.fires[change.Path] = message.Data.ID
		}
	}))
	t.Cleanup(receiver.Close)
	hub.Run(t, "webhook", "add", "receiver", receiver.URL)
	hub.Run(t, "watch", "add", "tickets", "--path", "tickets/**", "--debounce", "1s", "--webhook", "receiver")
	return ts
}

func (ts *tickets) file(ctx context.Context, t *testing.T, n int) {
	path := fmt.Sprintf("tickets/%d.md", n)
	ts.written[path] = path
	commit(ctx, t, ts.client, path, hubtest.Upsert(path, path))
}

func (ts *tickets) delivered() bool {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return maps.EqualFunc(ts.fires, ts.written, func(string, string) bool { return true })
}

// folder is kept equal to a hub by sync --watch, and has files edited in it.
type folder struct {
	hub        *hubtest.Hub
	dir, state string
	process    *hubtest.Process
	written    map[string]string
}

func syncFolder(t *testing.T, hub *hubtest.Hub) *folder {
	f := &folder{hub: hub, dir: t.TempDir(), state: t.TempDir(), written: map[string]string{}}
	f.restart(t)
	return f
}

func (f *folder) restart(t *testing.T) {
	if f.process != nil {
		if f.process.Exited() {
			t.Fatal("sync ended by itself")
		}
		f.process.Kill()
	}
	cmd := f.hub.Command(t, "sync", "--watch", "--allow-mass-delete", f.dir)
	cmd.Env = append(cmd.Env, "XDG_STATE_HOME="+f.state)
	f.process = hubtest.Spawn(t, cmd)
	hubtest.Eventually(t, "sync is watching", func() bool { return strings.Contains(f.process.Stderr.String(), "Watching") })
}

func (f *folder) edit(t *testing.T, n int) {
	name := fmt.Sprintf("local%d.md", n%20)
	f.written[name] = fmt.Sprintln("edit", n)
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(f.written[name]), 0o600); err != nil {
		t.Error(err)
	}
}

// files returns the notes in the folder, as far as sync lets them be read just now.
func (f *folder) files() map[string]string {
	files, root := map[string]string{}, os.DirFS(f.dir)
	_ = fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, _ error) error {
		if text, err := fs.ReadFile(root, path); err == nil && path[0] != '.' && strings.HasSuffix(path, ".md") {
			files[path] = string(text)
		}
		return nil
	})
	return files
}
