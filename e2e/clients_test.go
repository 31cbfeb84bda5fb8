package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// node prepares one of the scripts in clients.
func node(t *testing.T, script string) *exec.Cmd {
	t.Helper()
	if _, err := os.Stat(filepath.Join("clients", "node_modules")); err != nil {
		const advice = "the other clients are not installed; run: npm ci --prefix e2e/clients"
		if os.Getenv("CI") == "true" {
			t.Fatal(advice)
		}
		t.Skip(advice)
	}
	return exec.Command("node", filepath.Join("clients", script))
}

func TestOtherClientsReceiveAndResume(t *testing.T) {
	t.Parallel()
	for _, script := range []string{"eventsource.js", "graphql-sse.js"} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			cmd := node(t, script)
			hub := hubtest.Start(t, "--heartbeat", "50ms")
			cmd.Args = append(cmd.Args, hub.URL+"/graphql")
			cmd.Env = append(os.Environ(), "TOKEN="+hub.Admin.Mint(t, access{Read: []string{"open/**"}}, 3600))
			client := hubtest.Spawn(t, cmd)
			received := func(last string) (changes hubtest.Changes) {
				hubtest.Eventually(t, "the client prints "+last, func() bool {
					return strings.Contains(strings.Join(client.Stdout.Lines(), ""), last) || client.Exited()
				})
				for _, line := range client.Stdout.Lines() {
					var page hubtest.Page
					if err := json.Unmarshal([]byte(line), &page); err != nil {
						t.Fatal(err)
					}
					changes = append(changes, page.Changes...)
				}
				return changes
			}
			received("changes")
			hub.Admin.Write(t, hubtest.Upsert("private.md", ""), hubtest.Upsert("open/live.md", ""))
			received("live.md")

			hub.WhileAway(t, func(admin *hubtest.Client) { admin.Put(t, "open/missed.md", "") })
			hub.Admin.Put(t, "open/last.md", "")
			received("last.md").Want(t, "CREATE open/live.md, CREATE open/missed.md, CREATE open/last.md")
		})
	}
}

func TestGraphQLOverHTTPAudit(t *testing.T) {
	t.Parallel()
	cmd := node(t, "audit.js")
	cmd.Args = append(cmd.Args, hubtest.Start(t).URL+"/graphql")
	result := hubtest.Run(t, cmd)
	binding := 0
	for line := range strings.Lines(result.Stdout) {
		var audit struct{ Name, Status, Reason string }
		if err := json.Unmarshal([]byte(line), &audit); err != nil {
			t.Fatal(err)
		}
		if strings.HasPrefix(audit.Name, "MUST") || strings.HasPrefix(audit.Name, "SHOULD") {
			if binding++; audit.Status != "ok" {
				t.Errorf("%s: %s", audit.Name, audit.Reason)
			}
		}
	}
	if result.Status != 0 || binding < 30 {
		t.Errorf("only %d rules were checked: %+v", binding, result)
	}
}
