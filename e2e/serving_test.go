package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// eachProtocol runs a test on a plain hub and on one with TLS.
func eachProtocol(t *testing.T, test func(t *testing.T, hub *hubtest.Hub), flags ...string) {
	for name, start := range map[string]func(testing.TB, ...string) *hubtest.Hub{"HTTP1": hubtest.Start, "HTTP2": hubtest.StartTLS} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, start(t, flags...))
		})
	}
}

func TestTLSServesStreamsOverHTTP2(t *testing.T) {
	t.Parallel()
	hub := hubtest.StartTLS(t, "--heartbeat", "50ms")
	// More than the 250 that net/http allows on one connection by default.
	streams := make([]*hubtest.Stream, 260)
	for i := range streams {
		if streams[i] = hub.Admin.Listen(t, feed{}); streams[i].Protocol() != "HTTP/2.0" {
			t.Fatalf("a stream speaks %s", streams[i].Protocol())
		}
	}
	streams[0].AwaitComment(t)
	hub.Admin.Put(t, "a.md", "text")
	for _, stream := range streams {
		stream.Page(t).Changes.Want(t, "CREATE a.md")
		stream.Close()
	}
	hub.AwaitMetric(t, `notewire_streams{class="API_KEY"}`, 0)

	if got := hub.Run(t, "get", "a.md"); got != "text" {
		t.Errorf("a local command, which does not trust the certificate, gets %q", got)
	}
	if cookie := hubtest.Fetch(t, http.MethodGet, hub.SignInLink(t, "admin")).Header.Get("Set-Cookie"); !strings.Contains(cookie, "Secure") {
		t.Errorf("the cookie is %q", cookie)
	}
}

func TestAnUnusableCertificateNamesItsFlags(t *testing.T) {
	t.Parallel()
	certFile, keyFile := hubtest.CertificateFiles(t)
	for _, flags := range [][]string{{"--tls-cert", certFile}, {"--tls-cert", keyFile, "--tls-key", certFile}} {
		result := hubtest.Run(t, hubtest.Command(t, append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...))
		if result.Status == 0 || !strings.Contains(result.Stderr, "--tls-key") {
			t.Errorf("%q: %+v", flags, result)
		}
	}
}

// The waits and the stall each outlast the test's patience or the hub's grace, so
// an exit with every answer given shows that they were cut short.
func TestShutdownAnswersWhoeverWaits(t *testing.T) {
	t.Parallel()
	eachProtocol(t, func(t *testing.T, hub *hubtest.Hub) {
		hub.Admin.Put(t, "large.md", strings.Repeat("x", 3<<20))
		hub.Admin.Subscribe(t, feed{From: "BEGINNING", Fields: "note {" + aliased(4, "content") + "}"}) // It is never read.
		peer := hub.InvitePeer(t, "lab", access{Read: []string{"**"}}).Client()
		idle := hub.Admin.Listen(t, feed{})
		live := hub.Admin.Open(t, `subscription { liveNotes { totalCount } }`, nil)
		live.Next(t).OK(t)
		polls := []func() *hubtest.Response{hub.Admin.Park(t, feed{Cursor: idle.LastID}), peer.Park(t, feed{Cursor: idle.LastID})}
		tool := make(chan *hubtest.Response)
		go func() {
			response, _ := hub.Admin.TryTool("changes_since", vars{"cursor": idle.LastID, "waitSeconds": 300})
			tool <- response
		}()
		hub.AwaitMetric(t, `notewire_streams{class="API_KEY"}`, 5)
		hub.AwaitMetric(t, `notewire_streams{class="PEER"}`, 1)

		if status := hub.Stop(t); status != 0 || hub.Stderr.String() != "" && !hubtest.OnPostgres(t) {
			t.Errorf("the hub ends with %d and logs %s", status, hub.Stderr.String())
		}
		for _, poll := range polls {
			if page := hubtest.Value[hubtest.Page](t, poll()); page.NextCursor != idle.LastID {
				t.Errorf("a poll ends with %+v", page)
			}
		}
		if response := <-tool; response == nil || !strings.Contains(response.Body, idle.LastID) {
			t.Errorf("the tool ends with %v", response)
		}
		if events := append(idle.Rest(t), live.Rest(t)...); len(events) > 0 {
			t.Errorf("the streams end with %+v, so their clients would not come back", events)
		}
	})
}
