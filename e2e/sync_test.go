package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// syncer runs `notewire sync` on one folder, with state that lasts from run to run.
type syncer struct {
	hub        *hubtest.Hub
	dir, state string
}

func (s syncer) command(t *testing.T, flags ...string) *exec.Cmd {
	t.Helper()
	cmd := s.hub.Command(t, append([]string{"sync", s.dir}, flags...)...)
	cmd.Env = append(cmd.Env, "XDG_STATE_HOME="+s.state)
	return cmd
}

func (s syncer) expect(t *testing.T, status int, words string, flags ...string) {
	t.Helper()
	if result := hubtest.Run(t, s.command(t, flags...)); result.Status != status || !strings.Contains(result.Stdout+result.Stderr, words) {
		t.Fatalf("sync %q gave %+v, want the status %d and %q", flags, result, status, words)
	}
}

// markdownIn returns the notes at the top of a folder.
func markdownIn(dir string) map[string]string {
	notes := map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if data, err := os.ReadFile(filepath.Join(dir, entry.Name())); err == nil && strings.HasSuffix(entry.Name(), ".md") {
			notes[entry.Name()] = string(data)
		}
	}
	return notes
}

func manyNotes(count int) map[string]string {
	notes := map[string]string{}
	for i := range count {
		notes[fmt.Sprint(i, ".md")] = fmt.Sprintln("note", i)
	}
	return notes
}

func TestImportCommandNamesWhatItCouldNotTake(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	dir := hubtest.Folder(t, map[string]string{"a.md": "a", "open.md": "---\nsubgraph: [\n---\n", "\x1b[2J.md": "x", "b.png": ""})
	result := hubtest.Run(t, hub.Command(t, "import", dir, "--prefix", "in"))
	if result.Status != 1 || result.Stdout != "2 created, 0 updated, 0 unchanged, 1 failed, 1 warning, 1 other file left alone\n" ||
		!strings.Contains(result.Stderr, `failed: \u001b[2J.md: `) || !strings.Contains(result.Stderr, "warning: open.md: line ") {
		t.Errorf("got %+v", result)
	}

	var first struct{ Event, Path string }
	err := json.NewDecoder(strings.NewReader(hub.Run(t, "import", dir, "--prefix", "in", "--path", "a.md", "--json"))).Decode(&first)
	if err != nil || first.Event != "unchanged" || first.Path != "a.md" {
		t.Errorf("the first line is %+v (%v)", first, err)
	}

	out := filepath.Join(t.TempDir(), "out")
	hub.Run(t, "export", out, "--prefix", "in")
	hubtest.SameNotes(t, markdownIn(out), map[string]string{"a.md": "a", "open.md": "---\nsubgraph: [\n---\n"})
}

func TestSyncCommandSurvivesKills(t *testing.T) {
	t.Parallel()
	notes := manyNotes(600)
	hub := hubtest.Start(t)
	up, down := syncer{hub, hubtest.Folder(t, notes), t.TempDir()}, syncer{hub, t.TempDir(), t.TempDir()}
	for _, s := range []syncer{up, down} {
		for range 2 {
			run := hubtest.Spawn(t, s.command(t))
			hubtest.Eventually(t, "sync is under way", func() bool { return len(run.Stdout.Lines()) > 0 })
			run.Kill()
		}
		s.expect(t, 0, "")
		s.expect(t, 0, "0 uploaded, 0 downloaded\n")
		hubtest.SameNotes(t, markdownIn(s.dir), notes)
	}
	if changes := hub.Admin.Drain(t, hubtest.Feed{From: "BEGINNING", Fields: "path"}).Changes; len(changes) != len(notes) {
		t.Errorf("the hub has %d notes, want %d", len(changes), len(notes))
	}
}

func TestAVaultOutlastsAMassDeletion(t *testing.T) {
	t.Parallel()
	notes := manyNotes(20)
	dir := hubtest.Folder(t, notes)
	hub := hubtest.Start(t, "--vault", dir)
	agree := func(what string) {
		t.Helper()
		hubtest.Eventually(t, what, func() bool { return maps.Equal(hub.Admin.Notes(t, nil), notes) && maps.Equal(markdownIn(dir), notes) })
	}
	agree("the vault is in the hub")
	notes["hub.md"] = "from the hub"
	hub.Admin.Put(t, "hub.md", notes["hub.md"])
	agree("a new note is a file")

	away := filepath.Join(t.TempDir(), "away")
	if err := os.Rename(dir, away); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	hubtest.Eventually(t, "the hub says why it stopped", func() bool { return strings.Contains(hub.Stderr.String(), "NOT BEING SYNCED") })
	hubtest.SameNotes(t, hub.Admin.Notes(t, nil), notes)

	notes["later.md"] = "written while the disk was away"
	hub.Admin.Put(t, "later.md", notes["later.md"])
	if err := os.CopyFS(dir, os.DirFS(away)); err != nil {
		t.Fatal(err)
	}
	agree("the vault is in sync again")
}

func TestSyncCommandStopsBeforeAMassDeletion(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	s := syncer{hub, hubtest.Folder(t, manyNotes(20)), t.TempDir()}
	s.expect(t, 0, "20 uploaded")
	for path := range manyNotes(11) {
		hub.Admin.Write(t, hubtest.Hide(path))
	}
	s.expect(t, 1, "--allow-mass-delete")
	s.expect(t, 1, "--allow-mass-delete", "--watch")
	s.expect(t, 1, "trashed\t10.md\n", "--dry-run")
	s.expect(t, 0, "11 trashed", "--allow-mass-delete")
	hubtest.SameNotes(t, markdownIn(filepath.Join(s.dir, ".trash")), manyNotes(11))
}
