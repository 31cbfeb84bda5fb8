package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// runAgainstMock runs a command against a server that answers each root field with
// a fixed value. It also returns each call's field and variables, a line each.
func runAgainstMock(t *testing.T, answers map[string]string, args ...string) (hubtest.Result, string) {
	t.Helper()
	var calls hubtest.Output
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Query     string
			Variables json.RawMessage
		}
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			t.Error(err)
		}
		_, selection, _ := strings.Cut(request.Query, "{")
		field := strings.Fields(strings.ReplaceAll(selection, "(", " "))[0]
		_, _ = io.WriteString(&calls, field+" "+string(request.Variables)+"\n")
		_, _ = io.WriteString(w, `{"data":{"`+field+`":`+answers[field]+`}}`)
	}))
	defer mock.Close()
	result := hubtest.Run(t, hubtest.Command(t, append(args, "--url", mock.URL)...))
	return result, calls.String()
}

func TestWaitAcknowledgesOnlyWhatItHandedOn(t *testing.T) {
	t.Parallel()
	answers := map[string]string{
		"viewer":       `{"access":{"all":true}}`,
		"changesSince": `{"nextCursor":"c1","changes":[{"event":"CREATE","path":"a\u001b[2J\nb.md"}]}`,
		"acknowledge":  `true`,
	}
	const read = "viewer null\n" + `changesSince {"consumer":"worker","filter":{"topics":["jobs"]},"from":"NOW","kb":"lab"}` + "\n"
	args := []string{"wait", "--kb", "lab", "--topic", "jobs", "--consumer", "worker"}

	result, calls := runAgainstMock(t, answers, args...)
	if result.Stdout != "CREATE\ta\\u001b[2J\\u000ab.md\n" || calls != read+`acknowledge {"consumer":"worker","cursor":"c1"}`+"\n" {
		t.Errorf("%+v after:\n%s", result, calls)
	}
	if result, calls = runAgainstMock(t, answers, append(args, "--exec", "false")...); result.Status != 1 || calls != read {
		t.Errorf("%+v after:\n%s", result, calls)
	}
}

func TestSearchPrintsPlainSnippetsAndNamesFailures(t *testing.T) {
	t.Parallel()
	const failures = `"failures":[{"kb":"far","message":"down\u001b[2J"}]`
	result, calls := runAgainstMock(t, map[string]string{
		"search": `{"hits":[{"kb":"lab","note":{"path":"a.md"},"snippet":"<mark>x</mark> &amp;\n &lt;mark&gt;&#27;"}],` + failures + `}`,
	}, "search", "x", "y", "--kb", "lab", "--kb", "far")
	want := hubtest.Result{Stdout: "lab\ta.md\tx & <mark>\\u001b\n", Stderr: "warning: the kb far was not searched: down\\u001b[2J\n"}
	if result != want || calls != `search {"first":20,"kbs":["lab","far"],"query":"x y"}`+"\n" {
		t.Errorf("%+v after:\n%s", result, calls)
	}
	if result, _ = runAgainstMock(t, map[string]string{"search": `{"hits":[],` + failures + `}`}, "search", "x", "--kb", "far"); result.Status != 1 {
		t.Errorf("no hits and a failure gave %+v", result)
	}
}
