package hubtest

import (
	"os"
	"path/filepath"
	"testing"
)

// storage is where one hub keeps its data. Nothing else here knows the database.
type storage struct {
	dir string
}

func newStorage(_ testing.TB, dir string) storage { return storage{dir: dir} }

func (s storage) flags() []string { return []string{"--data", s.dir} }

// Backup stops the hub, copies its files and starts it again. The function that
// it returns puts the copy back in the same way.
func (h *Hub) Backup(t testing.TB) (restore func()) {
	t.Helper()
	copyWhileStopped := func(to, from string) {
		t.Helper()
		h.Stop(t)
		if err := os.RemoveAll(to); err != nil {
			t.Fatal(err)
		}
		if err := os.CopyFS(to, os.DirFS(from)); err != nil {
			t.Fatal(err)
		}
		h.Restart(t)
	}
	backup := filepath.Join(t.TempDir(), "backup")
	copyWhileStopped(backup, h.storage.dir)
	return func() { copyWhileStopped(h.storage.dir, backup) }
}
