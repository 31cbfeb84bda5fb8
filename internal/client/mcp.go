package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/notewire/notewire/note"
)

// CallTool calls a tool at the /mcp beside the hub's /graphql, and returns its
// result. The hub keeps no MCP session, so a call needs no handshake.
func (c *Client) CallTool(ctx context.Context, name string, arguments json.RawMessage) (json.RawMessage, error) {
	call, watchdog := newWatchdog(ctx)
	defer watchdog.release()
	request, err := c.toolRequest(call, name, arguments)
	if err != nil {
		return nil, err
	}
	watchdog.arm(cmp.Or(c.AnswerTimeout, defaultAnswerTimeout))
	response, err := c.send(request)
	if err != nil {
		return nil, unreachable(request, err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(c.maxAnswerBytes())))
	if err != nil {
		return nil, unreachable(request, err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, statusError(request, response, body)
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

func (c *Client) toolRequest(ctx context.Context, name string, arguments json.RawMessage) (*http.Request, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(Variables{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": Variables{"name": name, "arguments": arguments}}); err != nil {
		return nil, note.Errorf(note.BadInput, "the arguments are not JSON: %v", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Endpoint, bytes.NewReader(body.Bytes()))
	if err != nil {
		return nil, note.Errorf(note.BadInput, "the hub's address is not a URL: %v", err)
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	if c.Prepare != nil {
		err = c.Prepare(request, body.Bytes())
	}
	if err == nil {
		request.URL.Path = strings.TrimSuffix(request.URL.Path, "/graphql") + "/mcp"
	}
	return request, err
}
