package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestARequestThatIsNearlyRightIsToldWhatToChange(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	const query = `{"query": "{ viewer { class } }"`
	for _, c := range []struct{ target, body, code, mention string }{
		{"/graphql/", query + "}", "BAD_INPUT", "GraphQL is at /graphql"},
		{"/graphql", "[" + query + "}]", "BAD_INPUT", "no batches"},
		{"/graphql", query + `, "variables": "{}"}`, "BAD_INPUT", `"variables" in the body has the wrong type`},
		{"/graphql", query + "}{}", "BAD_INPUT", "not JSON"},
		{"/graphql", `{"query": "query A { __typename } query B { __typename }"}`, "GRAPHQL_VALIDATION_FAILED", "operationName"},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, hub.URL+c.target, strings.NewReader(c.body))
		if err != nil {
			t.Fatal(err)
		}
		request.Header.Set("Content-Type", "application/json")
		hubtest.Send(t, request).Refused(t, c.code, c.mention)
	}
	hubtest.Fetch(t, http.MethodGet, hub.URL+"/graphql", "Upgrade", "websocket").Refused(t, "BAD_INPUT", "SSE")
}

func TestAClientThatSendsAllBeforeItReadsGetsItsRefusal(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	body := make([]byte, 24<<20)
	for header, want := range map[string]int{"Accept: */*": http.StatusRequestEntityTooLarge, "Authorization: Bearer stale": http.StatusUnauthorized} {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(hub.URL, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		if _, err := fmt.Fprintf(conn, "POST /graphql HTTP/1.1\r\nHost: hub\r\n%s\r\nContent-Length: %d\r\n\r\n%s", header, len(body), body); err != nil {
			t.Fatal(err)
		}
		answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if err != nil {
			t.Fatal(err)
		}
		if _ = answer.Body.Close(); answer.StatusCode != want {
			t.Errorf("with %s the answer is %s", header, answer.Status)
		}
	}
}

func TestAStartThatCannotWorkSaysWhy(t *testing.T) {
	t.Parallel()
	damaged := t.TempDir()
	if err := os.WriteFile(filepath.Join(damaged, "notewire.db"), bytes.Repeat([]byte("no database "), 1000), 0o600); err != nil {
		t.Fatal(err)
	}
	for mention, flags := range map[string][]string{
		"restore a backup":      {"--data", damaged},
		"--max-note-bytes is 0": {"--data", t.TempDir(), "--max-note-bytes", "0"},
	} {
		output, err := hubtest.Command(t, append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...).CombinedOutput()
		if err == nil || !strings.Contains(string(output), mention) {
			t.Errorf("serve %v: %v, %s", flags, err, output)
		}
	}
}

// JavaScript writes such an escape for a string that was cut inside an emoji.
func TestHalfACharacterIsRefusedAndNeverReplaced(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	for _, escaped := range []string{`"cut \ud83d"`, `"\uDE00 cut"`, "\"\xff\""} {
		edit := vars{"upsert": vars{"path": "a.md", "content": json.RawMessage(escaped)}}
		hub.Admin.Edit(t, edit).Refused(t, "BAD_INPUT", "UTF-8", "content")
		byTool, err := hub.Admin.TryTool("edit_notes", vars{"edits": []vars{edit}})
		if err != nil {
			t.Fatal(err)
		}
		byTool.Refused(t, "BAD_INPUT", "UTF-8", "content")
	}
	const inline = `mutation { updateNotes(edits: [{upsert: {path: "b.md", content: %s}}]) { cursor } }`
	hub.Admin.Do(t, fmt.Sprintf(inline, `"\ufffd \ud83d"`), nil).Refused(t, "BAD_INPUT", "surrogate")
	for literal, want := range map[string]string{`"\uFFFD \u{fffd} ` + "\uFFFD" + ` \ud83d\ude00"`: "\uFFFD \uFFFD \uFFFD 😀", `"""\ud83d"""`: `\ud83d`} {
		hub.Admin.Do(t, fmt.Sprintf(inline, literal), nil).OK(t)
		if got := hub.Admin.Note(t, "b.md").Content; got != want {
			t.Errorf("%s was stored as %q", literal, got)
		}
	}
	hub.Admin.Write(t, vars{"upsert": vars{"path": "a.md", "content": json.RawMessage(`"\ud83d\ude00 \\ud83d"`), "expectedHash": ""}})
	if got := hub.Admin.Note(t, "a.md").Content; got != `😀 \ud83d` {
		t.Errorf("a whole pair was stored as %q", got)
	}
}
