package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// A process is a server on the servers' core. Like Notewire, the peers write
// hub.url to their data folder when they are ready, and admin.key if they have one.
type process struct {
	dir     string
	command []string

	url, key string
	client   *client
	cmd      *exec.Cmd
	exited   chan struct{}
}

// launch starts a server whose data folder is dir, and stops it when the run ends.
func (r *run) launch(dir string, command ...string) (*process, error) {
	p := &process{dir: dir, command: command}
	if err := p.start(); err != nil {
		return nil, err
	}
	r.processes = append(r.processes, p)
	r.atEnd(p.stop)
	return p, nil
}

func (p *process) start() error {
	urlFile := filepath.Join(p.dir, "hub.url")
	if err := os.Remove(urlFile); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	log, err := os.Create(filepath.Join(p.dir, "output.log"))
	if err != nil {
		return err
	}
	cmd := exec.Command("taskset", append([]string{"-c", os.Getenv(serverCoreVariable)}, p.command...)...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := errors.Join(cmd.Start(), log.Close()); err != nil {
		return err
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // stop reports an exit that nobody asked for
		close(exited)
	}()
	p.cmd, p.exited = cmd, exited

	for deadline := time.Now().Add(patience); time.Now().Before(deadline) && p.running(); time.Sleep(5 * time.Millisecond) {
		if url, _ := os.ReadFile(urlFile); strings.HasSuffix(string(url), "\n") {
			key, _ := os.ReadFile(filepath.Join(p.dir, "admin.key"))
			p.url, p.key = strings.TrimSpace(string(url)), strings.TrimSpace(string(key))
			p.client = &client{address: strings.TrimPrefix(p.url, "http://")}
			return nil
		}
	}
	return errors.Join(fmt.Errorf("%s did not get ready", p.command[0]), p.stop())
}

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) pid() int { return p.cmd.Process.Pid }

func (p *process) stop() error {
	if p.cmd == nil {
		return nil
	}
	defer func() { p.cmd = nil }()
	if p.client != nil {
		p.client.close()
	}
	if !p.running() {
		output, _ := os.ReadFile(filepath.Join(p.dir, "output.log"))
		return fmt.Errorf("%s ended by itself (%s): %.4000s", p.command[0], p.cmd.ProcessState, output)
	}
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
		return nil
	case <-time.After(15 * time.Second):
		_ = p.cmd.Process.Kill()
		<-p.exited
		return fmt.Errorf("%s did not stop on SIGTERM", p.command[0])
	}
}

// restart gives a fresh process on the same data: no warm cache, and no
// garbage from the set-up that would hide growth in memory.
func (p *process) restart() error {
	if err := p.stop(); err != nil {
		return err
	}
	return p.start()
}
