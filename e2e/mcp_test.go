package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestMCPJudgesEachCallByItsOwnCredential(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	key := hub.NewKey(t, "agent")
	proxied := mcpRequest(t, hub.As(key.Secret), toolMessage("list_notes", nil))
	proxied.Host = "notes.example.com"
	resultOf(t, hubtest.Send(t, proxied).Body).ok(t)

	hub.Revoke(t, key.ID)
	peer := hub.InvitePeer(t, "north", access{Read: []string{"**"}}).Client()
	peer.Endpoint = hub.Admin.Endpoint
	for _, c := range []*hubtest.Client{hub.As(key.Secret), peer} {
		hubtest.Send(t, mcpRequest(t, c, toolMessage("list_notes", nil))).Unauthorized(t)
	}
	hubtest.Send(t, mcpRequest(t, hub.Admin.With("Origin", "https://other.example"), toolMessage("list_notes", nil))).Refused(t, "FORBIDDEN")
	hubtest.Send(t, mcpRequest(t, hub.Admin, []vars{toolMessage("list_notes", nil)})).Refused(t, "BAD_INPUT", "batch")

	ada := hub.NewUser(t, "ada", access{Read: []string{"**"}})
	for name, arguments := range map[string]vars{
		"edit_notes": {"edits": []vars{hubtest.Upsert("a.md", "x")}},
		"ask_note":   {"path": "a.md", "question": "Why?"},
		"publish":    {"topic": "jobs"},
	} {
		callTool(t, ada, name, arguments).refused(t, "FORBIDDEN")
		callTool(t, hub.Anonymous(), name, arguments).refused(t, "UNAUTHENTICATED")
	}
}

func TestMCPHintsSayWhatEachToolDoes(t *testing.T) {
	t.Parallel()
	var reply struct {
		Result struct {
			Tools []struct {
				Name        string
				Annotations struct{ ReadOnlyHint, DestructiveHint bool }
			}
		}
	}
	body := hubtest.Send(t, mcpRequest(t, hubtest.Start(t).Admin, vars{"jsonrpc": "2.0", "id": 1, "method": "tools/list"})).Body
	if err := json.Unmarshal([]byte(body), &reply); err != nil {
		t.Fatal(err)
	}
	got := map[[2]bool]string{}
	for _, tool := range reply.Result.Tools {
		got[[2]bool{tool.Annotations.ReadOnlyHint, tool.Annotations.DestructiveHint}] += tool.Name + " "
	}
	for hints, want := range map[[2]bool]string{
		{true, false}:  "changes_since list_kbs list_notes list_topics list_watches read_inbox read_note search similar_notes ",
		{false, false}: "acknowledge ask_note create_watch publish ",
		{false, true}:  "delete_watch edit_notes ",
	} {
		if got[hints] != want {
			t.Errorf("read-only and destructive are %v for %q, want %q", hints, got[hints], want)
		}
	}
}

func TestMCPArgumentsMeanWhatTheySay(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	hub.Admin.Put(t, "a.md", "text")
	for _, edit := range []any{
		vars{"upsert": vars{"path": "a.md"}},
		vars{"upsert": vars{"path": "a.md", "content": nil}},
		vars{"upsert": vars{"path": "a.md", "content": "", "expected_hash": "0"}},
		vars{"patch": vars{"path": "a.md", "find": "text"}},
		vars{},
		nil,
	} {
		callTool(t, hub.Admin, "edit_notes", vars{"edits": []any{edit}}).refused(t, "BAD_INPUT")
	}
	callTool(t, hub.Admin, "create_watch", vars{"name": "w", "where": []any{nil}}).refused(t, "BAD_INPUT")
	callTool(t, hub.Admin, "changes_since", vars{"from": "now"}).refused(t, "BAD_INPUT")
	callTool(t, hub.Admin, "changes_since", vars{"cursor": "nonsense"}).refused(t, "BAD_CURSOR")
	callTool(t, hub.Admin, "read_note", vars{"path": "a.md", "offset": 5}).refused(t, "BAD_INPUT")

	set := vars{"setFields": vars{"path": "a.md", "set": vars{"id": json.Number("9007199254740993"), "none": nil}, "expectedHash": nil}, "hide": nil}
	written := callTool(t, hub.Admin, "edit_notes", vars{"edits": []vars{set, hubtest.Upsert("b.md", "---\na: [\n---\n")}, "idempotencyKey": nil}).ok(t)
	if got := hub.Admin.Note(t, "a.md").Content; got != "---\nid: 9007199254740993\nnone: null\n---\ntext" || len(written.Changes[1].Warnings) != 1 {
		t.Errorf("got %q and %+v", got, written)
	}
}

func TestMCPResultsAreBoundedAndPageToTheEnd(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	bounded := func(name string, arguments vars) toolValue {
		t.Helper()
		result := callTool(t, hub.Admin, name, arguments)
		if size := len(result.Content[0].Text); size > 34<<10 {
			t.Fatalf("%s returned %d bytes", name, size)
		}
		return result.ok(t)
	}
	long := strings.Repeat("語\x01\"\n", 20_000)
	cursor, edits, want := hub.Admin.Head(t), []vars{}, ""
	for i := range 60 {
		path := fmt.Sprintf("%s/%02d.md", strings.Repeat("x", 600), i)
		edits, want = append(edits, hubtest.Upsert(path, strings.Repeat("word ", 1000))), want+path[601:]+"word "
	}
	if written := bounded("edit_notes", vars{"edits": edits}); written.Omitted == 0 || written.Omitted+len(written.Changes) != 60 {
		t.Errorf("%d changes are shown and %d omitted", len(written.Changes), written.Omitted)
	}
	bounded("search", vars{"query": "word", "first": 5000})

	var listed, changed, answered string
	for page := (toolValue{HasMore: true}); page.HasMore; {
		page = bounded("list_notes", vars{"after": page.EndCursor, "first": 5000, "includeContent": true})
		for _, n := range page.Notes {
			listed += n.Path[601:] + n.Content[:5]
		}
	}
	for page := (toolValue{HasMore: true, NextCursor: cursor}); page.HasMore; {
		page = bounded("changes_since", vars{"cursor": page.NextCursor, "limit": 5000, "includeContent": true})
		for _, c := range page.Changes {
			changed += c.Path[601:] + c.Content[:5]
		}
	}
	for page := (toolValue{HasMore: true, NextCursor: cursor}); page.HasMore; {
		page = bounded("ask_note", vars{"cursor": page.NextCursor, "path": "q.md", "answer": "**"})
		for _, a := range page.Answers {
			answered += a.Path[601:] + a.Text[:5]
		}
	}
	if listed != want || changed != want || answered != want {
		t.Errorf("listed %q\nchanged %q\nanswered %q", listed, changed, answered)
	}

	hub.Admin.Put(t, "long.md", long)
	part := bounded("list_notes", vars{"first": 1, "includeContent": true}).Notes[0]
	read := part.Content
	for part.NextOffset > 0 {
		part = bounded("read_note", vars{"path": "long.md", "offset": part.NextOffset})
		read += part.Content
	}
	if tail := bounded("read_note", vars{"path": "long.md", "offset": -4}).Content; read != long || tail != "語\x01\"\n" {
		t.Errorf("read %d of %d bytes, and the tail %q", len(read), len(long), tail)
	}
}

func TestMCPWaitsEndAtShutdownWithACursor(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	request := mcpRequest(t, hub.Admin, toolMessage("ask_note", vars{"path": "q.md", "question": "Why?"}))
	answered := make(chan []byte, 1)
	go func() {
		defer close(answered)
		if response, err := http.DefaultClient.Do(request); err == nil {
			body, _ := io.ReadAll(response.Body)
			_ = response.Body.Close()
			answered <- body
		}
	}()
	hubtest.Eventually(t, "the question is written", func() bool { return hub.Admin.Note(t, "q.md") != nil })
	hub.WhileAway(t, func(admin *hubtest.Client) { admin.Write(t, hubtest.Append("q.md", "Because.")) })
	cursor := resultOf(t, string(<-answered)).ok(t).NextCursor
	if got := callTool(t, hub.Admin, "ask_note", vars{"path": "q.md", "cursor": cursor}).ok(t).Answers; len(got) != 1 || got[0].Text != "Because." {
		t.Errorf("got %+v", got)
	}
}
