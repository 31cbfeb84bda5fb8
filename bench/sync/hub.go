package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const patience = time.Minute

// hub is a fresh server, and the commands that call it.
type hub struct {
	binary, dir string
	server      *exec.Cmd
}

func (h *hub) command(args ...string) *exec.Cmd {
	cmd := exec.Command(h.binary, args...)
	cmd.Env = append(os.Environ(), "NOTEWIRE_DATA="+filepath.Join(h.dir, "data"), "XDG_STATE_HOME="+filepath.Join(h.dir, "state"))
	return cmd
}

// line returns a file of the data folder, or "" if it is not there yet.
func (h *hub) line(name string) string {
	data, _ := os.ReadFile(filepath.Join(h.dir, "data", name))
	return strings.TrimSpace(string(data))
}

func (h *hub) start() error {
	h.server = h.command("serve", "--listen", "127.0.0.1:0")
	if err := h.server.Start(); err != nil {
		return err
	}
	for deadline := time.Now().Add(patience); h.command("ls").Run() != nil; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			return errors.Join(errors.New("the hub did not start"), stop(h.server))
		}
	}
	return nil
}

func stop(cmd *exec.Cmd) error { return errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait()) }

// saveToSubscriber saves files under `sync --watch`, and times each until an SSE
// stream names it.
func (h *hub) saveToSubscriber(vault string, files int) (times []time.Duration, err error) {
	watch := h.command("sync", vault, "--watch")
	messages, err := watch.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := watch.Start(); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, stop(watch)) }()
	if err := await(bufio.NewScanner(messages), "Watching"); err != nil {
		return nil, err
	}

	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	query := url.QueryEscape("subscription { noteChanges { changes { path } } }")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, h.line("hub.url")+"/graphql?query="+query, nil)
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Accept": {"text/event-stream"}, "Authorization": {"Bearer " + h.line("admin.key")}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	events := bufio.NewScanner(response.Body)
	if err := await(events, "data:"); err != nil {
		return nil, err
	}
	for save := range saves {
		time.Sleep(50 * time.Millisecond)
		name, start := noteName(save*files/saves), time.Now()
		if err := errors.Join(os.WriteFile(filepath.Join(vault, name), []byte("saved\n"), 0o644), await(events, `"`+name+`"`)); err != nil {
			return nil, err
		}
		times = append(times, time.Since(start))
	}
	return times, nil
}

func await(lines *bufio.Scanner, words string) error {
	for lines.Scan() {
		if strings.Contains(lines.Text(), words) {
			return nil
		}
	}
	return errors.Join(lines.Err(), fmt.Errorf("no line had %q", words))
}
