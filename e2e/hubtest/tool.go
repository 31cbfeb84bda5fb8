package hubtest

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strings"
)

// TryTool calls an MCP tool. A failure of the tool shows in Errors, as one of GraphQL would.
func (c *Client) TryTool(name string, arguments Vars) (*Response, error) {
	body := must(json.Marshal(Vars{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": Vars{"name": name, "arguments": arguments}}))
	request := must(http.NewRequestWithContext(context.Background(), http.MethodPost, strings.TrimSuffix(c.Endpoint, "graphql")+"mcp", bytes.NewReader(body)))
	request.Header = c.With("Content-Type", "application/json").With("Accept", "application/json, text/event-stream").Header
	response, err := send(request)
	if err != nil {
		return nil, err
	}
	var answer struct {
		Result struct {
			IsError bool
			Content []struct{ Text string }
		}
	}
	if json.Unmarshal([]byte(response.Body), &answer) == nil && answer.Result.IsError {
		var failure Vars
		err = json.Unmarshal([]byte(answer.Result.Content[0].Text), &failure)
		message, _ := failure["message"].(string)
		response.Errors = []Error{{Message: message, Extensions: failure}}
	}
	return response, err
}
