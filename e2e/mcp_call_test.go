package e2e

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// toolResult is the result of an MCP tool.
type toolResult struct {
	Content           []struct{ Text string }
	StructuredContent json.RawMessage
	IsError           bool
}

// toolValue holds the fields of every tool's result.
type toolValue struct {
	Code, Message, ActualHash, Field      string
	ID, Hash, Content, Cursor             string
	NextCursor, EndCursor                 string
	NextOffset, Omitted                   int
	HasMore, Reset, Deleted, Truncated    bool
	Event, Path, Kb, Name, Text, Snippet  string
	Warnings                              []string
	Changes, Notes, Hits, Answers, Topics []toolValue
	Kbs, Watches, Fires                   []toolValue
}

func (r toolResult) value(t *testing.T) (value toolValue) {
	t.Helper()
	if len(r.Content) != 1 || json.Unmarshal([]byte(r.Content[0].Text), &value) != nil || r.IsError == (r.StructuredContent != nil) {
		t.Fatalf("a malformed result: %+v", r)
	}
	return value
}

func (r toolResult) ok(t *testing.T) toolValue {
	t.Helper()
	if r.IsError {
		t.Fatalf("want success, got %+v", r.Content)
	}
	return r.value(t)
}

func (r toolResult) refused(t *testing.T, code string) toolValue {
	t.Helper()
	value := r.value(t)
	if !r.IsError || value.Code != code {
		t.Fatalf("want %s, got %.600v", code, r.Content)
	}
	return value
}

// mcpRequest is a JSON-RPC message to /mcp, with a GraphQL client's credential.
func mcpRequest(t *testing.T, c *hubtest.Client, message any) *http.Request {
	t.Helper()
	body, _ := json.Marshal(message)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, strings.Replace(c.Endpoint, "/graphql", "/mcp", 1), bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header = c.With("Content-Type", "application/json").With("Accept", "application/json, text/event-stream").Header
	if c.Sign != nil {
		request.Header.Set("Authorization", "Bearer "+c.Sign(body))
	}
	return request
}

func toolMessage(name string, arguments vars) vars {
	return vars{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": vars{"name": name, "arguments": arguments}}
}

func resultOf(t *testing.T, body string) toolResult {
	t.Helper()
	var reply struct{ Result *toolResult }
	if json.Unmarshal([]byte(body), &reply) != nil || reply.Result == nil {
		t.Fatalf("no result in %.600s", body)
	}
	return *reply.Result
}

func callTool(t *testing.T, c *hubtest.Client, name string, arguments vars) toolResult {
	t.Helper()
	return resultOf(t, hubtest.Send(t, mcpRequest(t, c, toolMessage(name, arguments))).Body)
}

// linkHubs lets a hub read another as a kb.
func linkHubs(t *testing.T, reader *hubtest.Hub, name string, other *hubtest.Hub, grant access) {
	t.Helper()
	reader.Admin.Do(t, `mutation($name: String!, $invite: String!) { addKb(name: $name, invite: $invite) { name } }`,
		vars{"name": name, "invite": other.InvitePeer(t, "reader", grant).Invite}).OK(t)
}

func init() {
	byTool := func(calls func(t *testing.T, c *hubtest.Client) func() []toolResult) way {
		return way{closedTo: "PEER", begin: func(t *testing.T, c *hubtest.Client) func() string {
			finish := calls(t, c)
			return func() (text string) {
				for _, result := range finish() {
					text += result.Content[0].Text + string(result.StructuredContent)
				}
				return text
			}
		}}
	}
	once := func(name string, arguments vars) way {
		return byTool(func(t *testing.T, c *hubtest.Client) func() []toolResult {
			return func() []toolResult { return []toolResult{callTool(t, c, name, arguments)} }
		})
	}
	fromHead := func(name string, arguments func(cursor string) vars) way {
		return byTool(func(t *testing.T, c *hubtest.Client) func() []toolResult {
			cursor := callTool(t, c, "changes_since", nil).ok(t).NextCursor
			return func() []toolResult { return []toolResult{callTool(t, c, name, arguments(cursor))} }
		})
	}
	ways["list_notes"] = once("list_notes", vars{"includeContent": true})
	ways["search tool"] = once("search", vars{"query": "all about"})
	ways["changes_since"] = fromHead("changes_since", func(cursor string) vars { return vars{"cursor": cursor, "includeContent": true} })
	ways["ask_note"] = fromHead("ask_note", func(cursor string) vars { return vars{"cursor": cursor, "path": "q.md", "answer": "**"} })
	ways["read_note"] = byTool(func(t *testing.T, c *hubtest.Client) func() []toolResult {
		return func() (found []toolResult) {
			absent := callTool(t, c, "read_note", vars{"path": "absent.md"}).Content[0].Text
			for _, n := range guardedNotes {
				if result := callTool(t, c, "read_note", vars{"path": n.path}); !result.IsError {
					found = append(found, result, callTool(t, c, "similar_notes", vars{"path": n.path}))
				} else if got := strings.ReplaceAll(result.Content[0].Text, n.path, "absent.md"); got != absent {
					t.Errorf("%s looks like %s, but an absent note like %s", n.path, got, absent)
				}
			}
			return found
		}
	})
}
