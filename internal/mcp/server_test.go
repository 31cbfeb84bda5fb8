package mcp

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/store/storetest"
	"github.com/notewire/notewire/note"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestWaitsEndInTimeAndWithTheirClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var key string
		db, limits := storetest.SQLite(t), note.DefaultLimits()
		credentials := must(auth.Open(t.Context(), db, limits, func(first string) error { key = first; return nil }, false))
		notes := must(hub.Open(t.Context(), db, credentials, limits))
		go notes.Run(t.Context())
		handler := Handler(notes, federation.NewKbs(credentials, notes), nil, "")
		ctx := auth.NewContext(t.Context(), must(credentials.APIKey(t.Context(), key)))
		post := func(ctx context.Context, params string) []byte {
			request := httptest.NewRequestWithContext(ctx, http.MethodPost, "/mcp", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":`+params+`}`))
			request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
			response := httptest.NewRecorder()
			handler.ServeHTTP(response, request)
			return response.Body.Bytes()
		}

		for _, params := range []string{
			`{"name":"changes_since","arguments":{"waitSeconds":300}}`,
			`{"name":"ask_note","arguments":{"path":"q.md","question":"Why?","waitSeconds":300}}`,
		} {
			began := time.Now()
			var reply struct {
				Result struct{ StructuredContent changesResult }
			}
			body := post(ctx, params)
			if json.Unmarshal(body, &reply) != nil || reply.Result.StructuredContent.NextCursor != notes.Head().String() || time.Since(began) != 45*time.Second {
				t.Errorf("%s gave %s after %s", params, body, time.Since(began))
			}

			leaving, cancel := context.WithTimeout(ctx, time.Second)
			began = time.Now()
			post(leaving, params)
			cancel()
			if synctest.Wait(); time.Since(began) != time.Second || notes.Seated()[acl.APIKey] != 0 {
				t.Errorf("%s went on for %s, with %d polls parked", params, time.Since(began), notes.Seated()[acl.APIKey])
			}
		}
	})
}

// The SDK's own result type is the measure of what each version of the protocol expects.
func TestResultsAreThoseOfTheSDK(t *testing.T) {
	const object = `{"kbs":[]}`
	ours := newServer("1", func(_ context.Context, _ tool, arguments json.RawMessage) *toolResult {
		if len(arguments) > len("{}") {
			return failure(note.Errorf(note.BadInput, "no"))
		}
		return success(json.RawMessage(object), []byte(object))
	})
	theirs := sdk.NewServer(&sdk.Implementation{Name: "notewire", Title: "Notewire", Version: "1"}, nil)
	theirs.AddTool(&sdk.Tool{Name: "list_kbs", InputSchema: schemaOf[struct{}]()}, func(_ context.Context, asked *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		if len(asked.Params.Arguments) > len("{}") {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: `{"code":"BAD_INPUT","message":"no"}`}}, IsError: true}, nil
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: object}}, StructuredContent: json.RawMessage(object)}, nil
	})
	for _, version := range []string{"2025-06-18", resultTypesSince} {
		meta := `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + version + `","io.modelcontextprotocol/clientCapabilities":{}},`
		if version < resultTypesSince {
			meta = ""
		}
		for _, c := range []struct{ name, arguments, holds string }{
			{"list_kbs", "{}", "structuredContent"}, {"list_kbs", `{"a":1}`, "isError"}, {"none", "{}", "unknown tool"},
		} {
			answer := func(server *sdk.Server) string {
				body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{` + meta + `"name":"` + c.name + `","arguments":` + c.arguments + `}}`
				request, response := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/mcp", strings.NewReader(body)), httptest.NewRecorder()
				request.Header = http.Header{
					"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
					"Mcp-Protocol-Version": {version}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {c.name},
				}
				options := &sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true}
				sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, options).ServeHTTP(response, request)
				return response.Body.String()
			}
			if got, want := answer(ours), answer(theirs); got != want || !strings.Contains(got, c.holds) {
				t.Errorf("%s, %+v: got %s, want %s", version, c, got, want)
			}
		}
	}
}
