package cli

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/notewire/notewire/internal/mcp"
)

func init() {
	register(command{name: "mcp", help: "Offer a running hub to an agent as MCP tools, on standard input and output.", group: groupOther, grammar: &mcpCommand{}})
}

// probeTimeout keeps a silent hub from holding up a client's handshake.
const probeTimeout = 2 * time.Second

type mcpCommand struct {
	Connection
}

func (c *mcpCommand) Run(ctx context.Context) error {
	// It is the address that other MCP clients are given.
	c.URL = strings.TrimSuffix(strings.TrimRight(c.URL, "/"), "/mcp")
	hub := c.Client()
	probing, cancel := context.WithTimeout(ctx, probeTimeout)
	_, err := hub.Viewer(probing)
	cancel()
	if _, mistyped := errors.AsType[usageError](err); mistyped {
		return err
	}
	if err != nil {
		tell("warning: tools will fail until this is mended: %v", err)
	}
	if isTerminal(os.Stdin) {
		tell("This command is for an MCP client to run, and now waits for its messages. Ctrl-C stops.")
	}
	if err := mcp.ServeStdio(ctx, hub, Version); ctx.Err() == nil {
		return err
	}
	return nil
}
