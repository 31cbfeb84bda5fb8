package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// startNginx runs the example file before a hub, with only its addresses and
// paths changed. It returns nginx's URL and the folder of its logs.
func startNginx(t *testing.T, hub *hubtest.Hub) (url, logs string) {
	t.Helper()
	program, err := exec.LookPath("nginx")
	if err != nil {
		t.Skip("nginx is not installed")
	}
	example, err := os.ReadFile("../examples/deploy/nginx.conf")
	if err != nil {
		t.Fatal(err)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address, logs := free.Addr().String(), t.TempDir()
	certFile, keyFile := hubtest.CertificateFiles(t)
	site := strings.NewReplacer("listen 443", "listen "+address, "http://127.0.0.1:8080", hub.URL, "/var/log/nginx", logs,
		"/etc/ssl/notewire/chain.pem", certFile, "/etc/ssl/notewire/key.pem", keyFile).Replace(string(example))
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		site += fmt.Sprintf("%s_temp_path %[1]s;\n", kind)
	}
	prefix := hubtest.Folder(t, map[string]string{"nginx.conf": "daemon off; master_process off; pid nginx.pid; events {} http {" + site + "}"})
	_ = free.Close()
	nginx := hubtest.Spawn(t, exec.Command(program, "-p", prefix, "-c", "nginx.conf", "-e", "stderr"))
	url = "https://" + address
	hubtest.Eventually(t, "nginx answers", func() bool {
		if nginx.Exited() {
			t.Fatal("nginx did not start")
		}
		response, err := hubtest.TryFetch(http.MethodGet, url+"/healthz")
		return err == nil && response.Status == http.StatusOK
	})
	return url, logs
}

func TestTheExampleNginxPassesStreamsAndLogsNoToken(t *testing.T) {
	t.Parallel()
	// With no heartbeat to fill a buffer, an event that is held back never comes.
	hub := hubtest.Start(t, "--heartbeat", "1h")
	url, logs := startNginx(t, hub)
	token := hub.Admin.Mint(t, access{Read: []string{"**"}}, 600)
	page := hub.Anonymous().ByGET().With("Origin", url)
	page.Endpoint = url + "/graphql?token=" + token
	admin := hub.As(hub.Key)
	admin.Endpoint = url + "/graphql"

	stream := page.Listen(t, feed{Filter: vars{"excludePatterns": slices.Repeat([]string{strings.Repeat("x", 500)}, 50)}})
	poll := admin.Park(t, feed{Cursor: stream.LastID})
	admin.Put(t, "small.md", "")
	stream.Page(t).Changes.Want(t, "CREATE small.md")
	hubtest.Value[hubtest.Page](t, poll()).Changes.Want(t, "CREATE small.md")
	admin.Put(t, "large.md", strings.Repeat("x", 2<<20))
	stream.Page(t).Changes.Want(t, "CREATE large.md")
	stream.Close()
	hub.AwaitMetric(t, `notewire_streams{class="SCOPED_TOKEN"}`, 0)

	hub.Stop(t)
	if got := page.Ask(t, feed{}); got.Status != http.StatusBadGateway {
		t.Fatalf("with the hub down nginx gives %s", got)
	}
	var logged string
	hubtest.Eventually(t, "nginx has logged the failure", func() bool {
		requests, _ := os.ReadFile(filepath.Join(logs, "notewire.log"))
		failures, _ := os.ReadFile(filepath.Join(logs, "notewire.error.log"))
		logged = string(requests) + string(failures)
		return strings.Contains(logged, `" 502 `)
	})
	if strings.Contains(logged, token[:40]) {
		t.Errorf("nginx logs the token: %s", logged)
	}
}
