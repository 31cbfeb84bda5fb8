package mcp

import (
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/notewire/notewire/note"
)

// maxLineBytes is above any hub's limit, so that a large call gets the hub's
// refusal and does not end the connection.
const maxLineBytes = 256 << 20

// Remote is a hub's /mcp.
type Remote interface {
	CallTool(ctx context.Context, name string, arguments json.RawMessage) (json.RawMessage, error)
}

// ServeStdio offers the tools on standard input and output until either ends, and
// hands each call to a hub. It needs the hub for nothing else, so it can start
// before the hub and outlast its restarts.
func ServeStdio(ctx context.Context, remote Remote, version string) error {
	server := newServer(version, func(call context.Context, t tool, arguments json.RawMessage) *toolResult {
		call, cancel := context.WithCancel(call)
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		return relayed(remote.CallTool(call, t.Name, arguments))
	})
	return server.Run(ctx, &sdk.StdioTransport{MaxLineLength: maxLineBytes})
}

// relayed returns a hub's result, or the failure to get one.
func relayed(encoded json.RawMessage, err error) *toolResult {
	var result struct {
		Content []textContent
		IsError bool
	}
	switch {
	case err != nil && note.CodeOf(err) == "":
		// It arose on this machine, and so is the user's to see.
		return failure(note.Errorf(note.Unavailable, "%v", err))
	case err != nil:
		return failure(err)
	case json.Unmarshal(encoded, &result) != nil || len(result.Content) != 1 || !json.Valid([]byte(result.Content[0].Text)):
		return failure(note.Errorf(note.Unavailable, "the answer is not a Notewire tool's; check the hub's address"))
	case result.IsError:
		return &toolResult{Content: result.Content, IsError: true}
	}
	text := json.RawMessage(result.Content[0].Text)
	return success(text, text)
}
