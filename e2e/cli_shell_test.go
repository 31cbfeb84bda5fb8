package e2e

import (
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/notewire/notewire/e2e/hubtest"
)

// userShell runs commands as one person would: one hub, and one state folder.
type userShell struct {
	t     *testing.T
	hub   *hubtest.Hub
	state string
	env   []string
	input string
}

func newUserShell(t *testing.T, serveFlags ...string) userShell {
	t.Helper()
	return userShell{t: t, hub: hubtest.Start(t, serveFlags...), state: t.TempDir()}
}

func (s userShell) with(variables ...string) userShell {
	s.env = append(variables, s.env...)
	return s
}

func (s userShell) piping(input string) userShell {
	s.input = input
	return s
}

func (s userShell) command(args ...string) *exec.Cmd {
	cmd := s.hub.Command(s.t, args...)
	cmd.Env = append(append(cmd.Env, "XDG_STATE_HOME="+s.state), s.env...)
	cmd.Stdin = strings.NewReader(s.input)
	return cmd
}

func (s userShell) spawn(args ...string) *hubtest.Process {
	return hubtest.Spawn(s.t, s.command(args...))
}

// ok runs a command that must succeed.
func (s userShell) ok(args ...string) hubtest.Result {
	s.t.Helper()
	result := hubtest.Run(s.t, s.command(args...))
	if result.Status != 0 {
		s.t.Fatalf("%q: %+v", args, result)
	}
	return result
}

// prints runs a command that must succeed with exactly this output.
func (s userShell) prints(want string, args ...string) {
	s.t.Helper()
	if got := s.ok(args...).Stdout; got != want {
		s.t.Fatalf("%q printed %q, want %q", args, got, want)
	}
}

// fails runs a command that must end with this status, no result, and a message
// that mentions a text.
func (s userShell) fails(status int, mention string, args ...string) {
	s.t.Helper()
	if result := hubtest.Run(s.t, s.command(args...)); result.Status != status || result.Stdout != "" || !strings.Contains(result.Stderr, mention) {
		s.t.Fatalf("%q: %+v, want status %d and %q", args, result, status, mention)
	}
}

// secret runs a command whose whole output must be one word.
func (s userShell) secret(args ...string) string {
	s.t.Helper()
	result := s.ok(args...)
	words := strings.Fields(result.Stdout)
	if len(words) != 1 || strings.Contains(result.Stderr, words[0]) {
		s.t.Fatalf("%q: %+v, want a secret alone on standard output", args, result)
	}
	return words[0]
}

// onTerminal returns all that a command shows on a terminal.
func (s userShell) onTerminal(args ...string) string {
	s.t.Helper()
	cmd := s.command(args...)
	cmd.Stdin = nil
	terminal, err := pty.Start(cmd)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = terminal.Close() }()
	shown, _ := io.ReadAll(terminal) // A terminal ends in an error.
	if err := cmd.Wait(); err != nil {
		s.t.Fatalf("%q: %v after %q", args, err, shown)
	}
	return strings.ReplaceAll(string(shown), "\r\n", "\n")
}
