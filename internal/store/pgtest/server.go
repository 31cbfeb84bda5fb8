// Package pgtest runs throw-away PostgreSQL servers from the installed binaries.
// A server listens only on a socket in its own folder, does not fsync, and ends
// with the test process, however that ends.
package pgtest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

const settings = `
listen_addresses = ''
max_connections = 400
shared_buffers = 32MB
fsync = off
full_page_writes = off
log_checkpoints = off
`

// Server is one PostgreSQL server.
type Server struct {
	dir string
	// The janitor removes the server once its input, the leash, is closed.
	janitor *exec.Cmd
	leash   io.Closer
}

var shared = sync.OnceValues(newServer)

// Shared returns the server that all of the process's tests may use.
func Shared(t testing.TB) *Server {
	t.Helper()
	Require(t)
	s, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Own returns a server for this test alone, which may stop it.
func Own(t testing.TB) *Server {
	t.Helper()
	Require(t)
	s, err := newServer()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.remove)
	return s
}

// Require skips the test where PostgreSQL is missing, and fails it there in CI.
func Require(t testing.TB) {
	t.Helper()
	switch {
	case binaries() != "":
	case os.Getenv("CI") == "true":
		t.Fatal("PostgreSQL is not installed, and CI skips nothing; install the package postgresql")
	default:
		t.Skip("PostgreSQL is not installed; install the package postgresql, or put its initdb on PATH")
	}
}

// binaries is the folder of the server's programs, which Debian keeps off PATH.
var binaries = sync.OnceValue(func() string {
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1])
	}
	if link, err := exec.LookPath("initdb"); err == nil {
		if path, err := filepath.EvalSymlinks(link); err == nil {
			return filepath.Dir(path)
		}
	}
	return ""
})

func newServer() (*Server, error) {
	dir, err := os.MkdirTemp("", "pgtest")
	if err != nil {
		return nil, err
	}
	s := &Server{dir: dir}
	if err := s.hireJanitor(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	if err := s.create(); err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

func (s *Server) hireJanitor() (err error) {
	s.janitor = exec.Command("sh", "-c", `read -r _; "$1/pg_ctl" stop -D "$2/data" -m immediate; rm -rf "$2"`, "sh", binaries(), s.dir)
	if err := unprivileged(s.janitor, s.dir); err != nil {
		return err
	}
	if s.leash, err = s.janitor.StdinPipe(); err != nil {
		return err
	}
	return s.janitor.Start()
}

func (s *Server) create() error {
	if err := s.run("initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"); err != nil {
		return err
	}
	config := settings + "unix_socket_directories = '" + s.dir + "'\n"
	if err := os.WriteFile(filepath.Join(s.dir, "data", "postgresql.auto.conf"), []byte(config), 0o600); err != nil {
		return err
	}
	return s.start()
}

func (s *Server) start() error { return s.run("pg_ctl", "start", "-D", "data", "-l", "log") }

func (s *Server) remove() {
	_ = s.leash.Close()
	_ = s.janitor.Wait() // The server may have been stopped already.
}

func (s *Server) run(program string, args ...string) error {
	cmd := exec.Command(filepath.Join(binaries(), program), args...)
	// The developer's PGPORT and the like are not for this server.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
	if err := unprivileged(cmd, s.dir); err != nil {
		return err
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		return fmt.Errorf("%s: %w\n%s%s", program, err, output, log[max(0, len(log)-2000):])
	}
	return nil
}

// Stop shuts the server down, and ends all of its connections.
func (s *Server) Stop(t testing.TB) {
	t.Helper()
	if err := s.run("pg_ctl", "stop", "-D", "data", "-m", "fast"); err != nil {
		t.Fatal(err)
	}
}

// Start runs a stopped server again.
func (s *Server) Start(t testing.TB) {
	t.Helper()
	if err := s.start(); err != nil {
		t.Fatal(err)
	}
}
