package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// startWait runs wait until it has stored its first cursor.
func (s userShell) startWait(args ...string) *hubtest.Process {
	s.t.Helper()
	cursors := func() int {
		files, _ := filepath.Glob(filepath.Join(s.state, "notewire", "cursors", strings.Repeat("[0-9a-f]", 32)))
		return len(files)
	}
	before := cursors()
	wait := s.spawn(append([]string{"wait"}, args...)...)
	hubtest.Eventually(s.t, "wait has a cursor", func() bool { return cursors() > before })
	return wait
}

func awaitLastLine(t *testing.T, process *hubtest.Process, want string) {
	t.Helper()
	hubtest.Eventually(t, "the last line is "+want, func() bool { return strings.HasSuffix(process.Stdout.String(), want+"\n") })
}

func TestWaitGoesOnWhereItStopped(t *testing.T) {
	t.Parallel()
	sh := newUserShell(t)
	sh.hub.Admin.Put(t, "a/old.md", "")
	first := sh.startWait("--path", "{a,b}/**", "--path", "c/**")
	sh.hub.Admin.Write(t, hubtest.Upsert("other.md", ""), hubtest.Upsert("a/1.md", ""))
	if status := first.Wait(t); status != 0 || first.Stdout.String() != "CREATE\ta/1.md\n" {
		t.Fatalf("status %d after %q", status, first.Stdout.String())
	}

	again := []string{"wait", "--path", "c/**", "--path", "{a,b}/**"}
	sh.fails(124, "same command", append(again, "--timeout", "200ms")...)
	sh.hub.Admin.Write(t, hubtest.Move("a/1.md", "b/1.md"), hubtest.Hide("a/old.md"))
	// Another filter has a cursor of its own, which starts now.
	sh.fails(124, "same command", "wait", "--timeout", "200ms")
	sh.prints("MOVE\tb/1.md\ta/1.md\nREMOVE\ta/old.md\n", again...)
	sh.fails(124, "same command", append(again, "--follow", "--timeout", "200ms")...)
}

func TestWaitFollowPrintsEachNoteOnceAcrossRestarts(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"stream": {"--follow"}, "poll": {"--follow", "--interval", "20ms"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := newUserShell(t)
			wait := sh.startWait(flags...)
			var want []string
			write := func() {
				for range 10 {
					path := fmt.Sprintf("%d.md", len(want))
					sh.hub.Admin.Put(t, path, "")
					want = append(want, "CREATE\t"+path)
				}
			}
			write()
			sh.hub.Restart(t)
			write()
			sh.hub.Kill()
			// This time the hub comes back on another port.
			hubtest.Spawn(t, sh.command(append([]string{"serve", "--listen", "127.0.0.1:0"}, sh.hub.StorageFlags()...)...))
			hubtest.Eventually(t, "the hub is back", func() bool { return hubtest.Run(t, sh.command("ls")).Status == 0 })
			sh.ok("put", "last.md")
			awaitLastLine(t, wait, "CREATE\tlast.md")

			if status := wait.Stop(t); status != 0 || !slices.Equal(wait.Stdout.Lines(), append(want, "CREATE\tlast.md")) {
				t.Fatalf("status %d after %q", status, wait.Stdout.Lines())
			}
			sh.fails(124, "same command", "wait", "--timeout", "200ms")
		})
	}
}

func TestWaitReportsResets(t *testing.T) {
	t.Parallel()
	sh := newUserShell(t)
	sh.hub.Admin.Write(t, hubtest.Upsert("a/1.md", ""), hubtest.Upsert("b/1.md", ""))
	sh.ok("user", "add", "ada", "--read", "a/**")
	ada := sh.with("NOTEWIRE_TOKEN=" + sh.secret("token", "create", "ada"))

	ada.prints("RESET\nCREATE\ta/1.md\n", "wait", "--from-beginning")
	sh.hub.Admin.Put(t, "a/2.md", "")
	ada.prints("CREATE\ta/2.md\n", "wait")
	sh.ok("user", "grant", "ada", "--read", "b/**")
	ada.prints(`{"event":"RESET"}`+"\n", "wait", "--json")
	ada.prints("RESET\nCREATE\tb/1.md\n", "wait", "--from-beginning")

	follower := ada.startWait("--follow", "--path", "**")
	sh.ok("user", "rm", "ada")
	if status := follower.Wait(t); status != 1 {
		t.Errorf("status %d after a revocation", status)
	}
}

func TestWaitExecMovesTheCursorOnlyOnSuccess(t *testing.T) {
	t.Parallel()
	sh := newUserShell(t)
	folder := t.TempDir()
	cursor := filepath.Join(folder, "cursor")
	if err := os.WriteFile(cursor, []byte("\uFEFF"+sh.hub.Admin.Head(t)+"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	sh.hub.Admin.Put(t, "$(touch x); 'a'.md", "text")

	sh.fails(1, "exit status 3", "wait", "--cursor-file", cursor, "--exec", "exit 3")
	page := sh.ok("wait", "--cursor-file", cursor, "--exec", "cat", "--content").Stdout
	if !strings.HasPrefix(page, `{"changes":[{"event":"CREATE","path":"$(touch x); 'a'.md"`) || !strings.Contains(page, `"content":"text"`) {
		t.Errorf("the command got %s", page)
	}
	sh.fails(124, "same command", "wait", "--cursor-file", cursor, "--exec", "cat", "--timeout", "200ms")
}

func TestWaitLeavesAFileThatIsNoCursorAlone(t *testing.T) {
	t.Parallel()
	sh := newUserShell(t)
	file := filepath.Join(hubtest.Folder(t, map[string]string{"diary.md": "Dear diary"}), "diary.md")
	sh.fails(1, file, "wait", "--cursor-file", file)
	if data, _ := os.ReadFile(file); string(data) != "Dear diary" {
		t.Errorf("the file now holds %q", data)
	}
}
