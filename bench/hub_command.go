package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// runCommand runs a client command against the hub, on the load's core, and
// returns its peak resident size. That is sampled, because the figure that
// wait reports includes the memory of the parent.
func (h *hub) runCommand(args ...string) (peak float64, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*patience)
	defer cancel()
	var output bytes.Buffer
	cmd := exec.CommandContext(ctx, binary(notewire.name), args...)
	cmd.Env = append(os.Environ(), "NOTEWIRE_URL="+h.url, "NOTEWIRE_TOKEN="+h.key)
	cmd.Stdin = strings.NewReader("A line for commands that read one.\n")
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for {
		select {
		case err := <-exited:
			if err != nil {
				return 0, fmt.Errorf("notewire %s: %w: %.500s", args[0], err, &output)
			}
			return peak, nil
		case <-time.After(5 * time.Millisecond):
			if _, sampled, err := resident(cmd.Process.Pid); err == nil {
				peak = max(peak, sampled)
			}
		}
	}
}
