package e2e

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// startCaddy runs the example file before a hub. It serves plain HTTP on loopback,
// so that Caddy asks nobody for a certificate, and gives up on a stopped hub sooner.
func startCaddy(t *testing.T, hub *hubtest.Hub) (url string, caddy *hubtest.Process) {
	t.Helper()
	program, err := exec.LookPath("caddy")
	if err != nil {
		t.Skip("Caddy is not installed")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	url = "http://" + free.Addr().String()
	site := strings.NewReplacer(
		"\n{\n", "\n{\nadmin off\nauto_https off\n",
		"notes.example.com {", url+" {\nbind 127.0.0.1",
		"127.0.0.1:8080", hub.URL,
		"lb_try_duration 15s", "lb_try_duration 100ms",
	).Replace(readDocument(t, "../examples/deploy/Caddyfile"))
	if !strings.Contains(site, "auto_https off") || !strings.Contains(site, url) || !strings.Contains(site, hub.URL) {
		t.Fatalf("the example has changed, and this test cannot keep it on loopback:\n%s", site)
	}
	cmd := exec.Command(program, "run", "--config", "Caddyfile")
	cmd.Dir = hubtest.Folder(t, map[string]string{"Caddyfile": site})
	cmd.Env = append(os.Environ(), "XDG_CONFIG_HOME="+cmd.Dir, "XDG_DATA_HOME="+cmd.Dir)
	_ = free.Close()
	caddy = hubtest.Spawn(t, cmd)
	hubtest.Eventually(t, "Caddy answers", func() bool {
		if caddy.Exited() {
			t.Fatalf("Caddy did not start: %s", caddy.Stderr.String())
		}
		response, err := hubtest.TryFetch(http.MethodGet, url+"/healthz")
		return err == nil && response.Status == http.StatusOK
	})
	return url, caddy
}

func TestTheExampleCaddyfilePassesStreamsAndLogsNoToken(t *testing.T) {
	t.Parallel()
	// With no heartbeat to fill a buffer, an event that is held back never comes.
	hub := hubtest.Start(t, "--heartbeat", "1h")
	url, caddy := startCaddy(t, hub)
	token := hub.Admin.Mint(t, access{Read: []string{"**"}}, 600)
	page := hub.Anonymous().ByGET()
	page.Endpoint = url + "/graphql?token=" + token

	stream := page.Listen(t, feed{})
	hub.Admin.Put(t, "small.md", "")
	stream.Page(t).Changes.Want(t, "CREATE small.md")
	stream.Close()

	hub.Stop(t)
	if got := page.With("X-API-Key", hub.Key).Ask(t, feed{}); got.Status != http.StatusBadGateway {
		t.Fatalf("with the hub down Caddy gives %s", got)
	}
	hubtest.Eventually(t, "Caddy has logged the failure", func() bool {
		return strings.Contains(caddy.Stderr.String(), `"status":502`)
	})
	if logged := caddy.Stderr.String(); strings.Contains(logged, token[:40]) || strings.Contains(logged, hub.Key) {
		t.Errorf("Caddy logs a credential: %s", logged)
	}
}
