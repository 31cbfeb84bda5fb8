package hubtest

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// Process is a running program. It is killed at the end of the test, which
// fails if the program reported a data race or a panic.
type Process struct {
	Stdout, Stderr Output
	cmd            *exec.Cmd
	done           chan struct{}
}

// Output is what a process has printed so far.
type Output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// Lines returns the finished lines.
func (o *Output) Lines() []string {
	lines := strings.Split(o.String(), "\n")
	return lines[:len(lines)-1]
}

// Command prepares a run of notewire in an empty home folder, with none of the
// developer's settings. Append to its Env to add some.
func Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(Binary(t), args...)
	cmd.Dir = t.TempDir()
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "NOTEWIRE_") || strings.HasPrefix(variable, "XDG_")
	})
	cmd.Env = append(cmd.Env, "HOME="+cmd.Dir, "GORACE=atexit_sleep_ms=0")
	return cmd
}

var crash = regexp.MustCompile(`WARNING: DATA RACE|fatal error: |goroutine \d+ \[running\]|\bpanic(:| serving)`)

// Spawn starts a command.
func Spawn(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{cmd: cmd, done: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.Stdout, &p.Stderr
	dieWithTests(cmd)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // Wait reads the status.
		close(p.done)
	}()
	t.Cleanup(func() {
		p.Kill()
		if log := p.Stderr.String(); crash.MatchString(log) {
			t.Errorf("%q crashed or raced:\n%s", cmd.Args[1:], log)
		} else if t.Failed() && log != "" {
			t.Logf("%q printed:\n%s", cmd.Args[1:], log[max(0, len(log)-2000):])
		}
	})
	return p
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Wait returns the exit status.
func (p *Process) Wait(t testing.TB) int {
	t.Helper()
	Eventually(t, strings.Join(p.cmd.Args, " ")+" exits", p.Exited)
	return p.cmd.ProcessState.ExitCode()
}

// Stop sends SIGTERM, and returns the exit status.
func (p *Process) Stop(t testing.TB) int {
	t.Helper()
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // It may have ended already.
	return p.Wait(t)
}

// Kill is kill -9.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // It may have ended already.
	<-p.done
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Run runs a command to its end.
func Run(t testing.TB, cmd *exec.Cmd) Result {
	t.Helper()
	p := Spawn(t, cmd)
	status := p.Wait(t)
	return Result{Stdout: p.Stdout.String(), Stderr: p.Stderr.String(), Status: status}
}
