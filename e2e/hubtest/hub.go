package hubtest

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/internal/datadir"
)

const anyPort = "127.0.0.1:0"

// Hub is a server, with the data that outlives its process.
type Hub struct {
	// Process is the present or last run of the server.
	*Process
	// URL and Data stay the same across restarts.
	URL, Data string
	// Key is the first API key, and Admin presents it.
	Key   string
	Admin *Client
	// Flags are added to serve at each start.
	Flags []string

	owner   testing.TB
	storage storage
}

// Start runs a new hub on a free port, with any further flags of serve.
func Start(t testing.TB, flags ...string) *Hub {
	t.Helper()
	h := &Hub{Data: filepath.Join(t.TempDir(), "data"), Flags: flags, owner: t}
	h.storage = newStorage(t, h.Data)
	h.URL = h.serve(t, anyPort)
	var err error
	if h.Key, err = datadir.Dir(h.Data).Key(); err != nil {
		t.Fatal(err)
	}
	h.Admin = h.As(h.Key)
	return h
}

// Restart runs the hub again on its port and data, after a clean stop if it is
// still running.
func (h *Hub) Restart(t testing.TB) {
	t.Helper()
	address, _ := url.Parse(h.URL)
	h.serve(t, address.Host)
}

// WhileAway runs the hub on another port for a while, where its readers cannot
// reconnect, and then brings it back.
func (h *Hub) WhileAway(t testing.TB, do func(admin *Client)) {
	t.Helper()
	admin := h.As(h.Key)
	admin.Endpoint = h.serve(t, anyPort) + "/graphql"
	do(admin)
	h.Restart(t)
}

// serve returns the URL once the server is ready.
func (h *Hub) serve(t testing.TB, listen string) (address string) {
	t.Helper()
	if h.Process != nil {
		if !h.Exited() && h.Stop(t) != 0 {
			t.Fatalf("the hub did not stop cleanly:\n%s", h.Stderr.String())
		}
		transport.CloseIdleConnections()
	}
	args := slices.Concat([]string{"serve", "--listen", listen}, h.storage.flags(), h.Flags)
	h.Process = Spawn(h.owner, Command(h.owner, args...))
	Eventually(t, "the hub is ready", func() bool {
		if h.Exited() {
			t.Fatalf("the hub did not start:\n%s", h.Stderr.String())
		}
		var err error
		address, err = datadir.Dir(h.Data).URL()
		return err == nil
	})
	return address
}

// Command prepares a client command that finds this hub through its data folder.
func (h *Hub) Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := Command(t, args...)
	cmd.Env = append(cmd.Env, "NOTEWIRE_DATA="+h.Data)
	return cmd
}

// Run runs a client command that must succeed, and returns its standard output.
func (h *Hub) Run(t testing.TB, args ...string) string {
	t.Helper()
	result := Run(t, h.Command(t, args...))
	if result.Status != 0 {
		t.Fatalf("notewire %s: %+v", strings.Join(args, " "), result)
	}
	return result.Stdout
}

// Folder makes a folder of files, given by their slash-separated names.
func Folder(t testing.TB, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}
