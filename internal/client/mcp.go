package client

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
)

// CallTool calls a tool at the /mcp beside the hub's /graphql, and returns its
// result. The hub keeps no MCP session, so a call needs no handshake.
func (c *Client) CallTool(ctx context.Context, name string, arguments json.RawMessage) (json.RawMessage, error) {
	message := Variables{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": Variables{"name": name, "arguments": arguments}}
	request, err := c.newRequest(ctx, message, "application/json, text/event-stream")
	if err != nil {
		return nil, err
	}
	request.URL.Path = strings.TrimSuffix(request.URL.Path, "/graphql") + "/mcp"
	body, err := c.exchange(request, 0)
	if err != nil {
		return nil, err
	}
	var reply struct {
		Result json.RawMessage
		Error  struct{ Message string }
	}
	if json.Unmarshal(body, &reply) != nil || reply.Result == nil {
		return nil, badAnswer(request, cmp.Or(reply.Error.Message, "is not a tool's result"))
	}
	return reply.Result, nil
}
