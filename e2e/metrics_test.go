package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// watchWithWebhook has every change sent at once to a receiver that answers
// with a status. It returns the webhook's secret.
func watchWithWebhook(t *testing.T, hub *hubtest.Hub, path string, status int) string {
	t.Helper()
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
	t.Cleanup(receiver.Close)
	hook := hubtest.Query[hubtest.Credential](t, hub.Admin,
		`mutation($url: String!) { createWebhook(name: "hook", url: $url) { secret } }`, vars{"url": receiver.URL + path})
	hub.Admin.Do(t, `mutation { createWatch(watch: {name: "all", webhook: "hook", debounceSeconds: 1}) { id } }`, nil).OK(t)
	return hook.Secret
}

func TestOnlyManagersSeeMetrics(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	hub.SetPublicAccess(t, access{Read: []string{"**"}})
	for _, c := range []struct {
		client *hubtest.Client
		status int
	}{
		{hub.Anonymous(), http.StatusUnauthorized},
		{hub.NewUser(t, "ada", access{Write: []string{"**"}}), http.StatusForbidden},
		{hub.As(hub.Admin.Mint(t, access{Write: []string{"**"}}, 600)), http.StatusForbidden},
		{hub.As(hub.NewToken(t, "admin").Secret), http.StatusOK},
	} {
		client := c.client.ByGET()
		client.Endpoint = hub.URL + "/metrics"
		if got := client.Do(t, "", nil); got.Status != c.status || strings.Contains(got.Body, "go_goroutines") != (c.status == http.StatusOK) {
			t.Errorf("got %s, want HTTP %d", got, c.status)
		}
	}
}

func TestMetricsFollowWhatHappens(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	ada := hub.NewUser(t, "ada", access{Read: []string{"a/**"}})
	peer := hub.InvitePeer(t, "lab", access{Read: []string{"**"}}).Client()
	start := hub.Admin.Head(t)
	before := hub.Metrics(t)
	hub.Admin.Write(t, numbered("a", 0, 30)...)
	hub.Admin.Poll(t, feed{Cursor: start, Limit: 1})
	after := hub.Metrics(t)
	for sample, want := range map[string]float64{
		"notewire_notes": 30, "notewire_log_head": 30, "notewire_commit_seconds_count": 1, "notewire_feed_lag_rows_sum": 29,
		`notewire_feed_lag_rows_bucket{le="10"}`: 0, `notewire_feed_lag_rows_bucket{le="100"}`: 1,
	} {
		if got := after[sample] - before[sample]; got != want {
			t.Errorf("%s grew by %v, want %v", sample, got, want)
		}
	}

	stream := ada.Listen(t, feed{})
	poll := peer.Park(t, feed{Cursor: hub.Admin.Head(t)})
	hub.AwaitMetric(t, `notewire_streams{class="USER"}`, 1)
	hub.AwaitMetric(t, `notewire_streams{class="PEER"}`, 1)
	hub.SetUserAccess(t, "ada", access{})
	stream.Page(t)
	stream.Close()
	hub.Admin.Poll(t, feed{Cursor: hubtest.Start(t).Admin.Head(t)})
	watchWithWebhook(t, hub, "/", http.StatusOK)
	hub.Admin.Put(t, "b.md", "")
	poll().OK(t)
	peer.Sign = func([]byte) string { return "forged" }
	peer.Ask(t, feed{}).Unauthorized(t)
	for sample, want := range map[string]float64{
		`notewire_streams{class="USER"}`: 0, `notewire_streams{class="PEER"}`: 0,
		`notewire_feed_resets_total{cause="access"}`: 1, `notewire_feed_resets_total{cause="rewound"}`: 1, `notewire_feed_resets_total{cause="pruned"}`: 0,
		"notewire_peers": 1, `notewire_peer_requests_total{code="200"}`: 2, `notewire_peer_requests_total{code="401"}`: 1,
		`notewire_watch_deliveries_total{outcome="delivered"}`: 1, "notewire_watch_pending_fires": 0,
	} {
		hub.AwaitMetric(t, sample, want)
	}
	if hub.Metrics(t)[`notewire_peer_last_seen_timestamp_seconds{peer="lab"}`] == 0 {
		t.Error("the peer's call is not shown")
	}
}

func TestTheLogHoldsNoSecretAndNoNoteText(t *testing.T) {
	t.Parallel()
	const text = "confidential"
	vault := hubtest.Folder(t, map[string]string{"plain.md": "# " + text, "latin.md": text + "\xe9", "broken.md": "---\na: *" + text + "\n---\n"})
	hub := hubtest.Start(t, "--log-level", "debug", "--log-format", "json", "--vault", vault)
	hubtest.Eventually(t, "the vault is in", func() bool { return strings.Contains(hub.Stdout.String(), "is running") })
	hub.NewUser(t, "ada", access{Read: []string{"**"}})
	link, _ := url.Parse(hub.SignInLink(t, "ada"))
	cookie, err := http.ParseSetCookie(hubtest.Fetch(t, http.MethodGet, link.String()).Header.Get("Set-Cookie"))
	if err != nil {
		t.Fatal(err)
	}
	provider := hubtest.Start(t)
	invite := provider.InvitePeer(t, "reader", access{Read: []string{"**"}})
	secrets := []string{
		hub.Key, hub.NewToken(t, "ada").Secret, hub.Admin.Mint(t, access{}, 600), link.Query().Get("code"), cookie.Value, invite.Invite, invite.Secret,
		watchWithWebhook(t, hub, "/"+text+"?key="+text, http.StatusInternalServerError),
	}
	for _, secret := range secrets {
		hub.As(secret).Edit(t, hubtest.Upsert("a.md", text), hubtest.Move("missing.md", "b.md"))
		hub.As(secret).Do(t, `{ search(query: "`+text+`") { `+text+` } }`, nil)
		hubtest.Fetch(t, http.MethodGet, hub.URL+"/graphql?query=x&token="+url.QueryEscape(secret))
		hubtest.Fetch(t, http.MethodGet, hub.URL+"/signin?code="+url.QueryEscape(secret))
	}
	hub.Admin.Do(t, `mutation($invite: String!) { addKb(name: "far", invite: $invite) { name } }`, vars{"invite": invite.Invite}).OK(t)
	hub.Admin.Open(t, `subscription { noteChanges(kb: "far") { nextCursor } }`, nil).Next(t).OK(t)
	provider.Kill()
	hub.Admin.Put(t, "a.md", text)
	hubtest.Eventually(t, "the failures are logged", func() bool {
		log := hub.Stderr.String()
		return strings.Contains(log, "a webhook failed") && strings.Contains(log, `"kb":"far"`) && strings.Contains(log, "latin.md") &&
			strings.Contains(log, "broken.md")
	})
	hub.Stop(t)
	for _, line := range hub.Stderr.Lines() {
		if !json.Valid([]byte(line)) {
			t.Errorf("this line is not JSON: %s", line)
		}
		for _, secret := range append(secrets, text) {
			if strings.Contains(line, secret) {
				t.Errorf("the log has %q in %s", secret, line)
			}
		}
	}
}

func TestARestartPutsNoSignInLinkIntoAServicesLog(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	for _, wantLink := range []bool{true, false} {
		hubtest.Eventually(t, "the hub has greeted", func() bool { return strings.Contains(hub.Stdout.String(), "curl") })
		if greeting := hub.Stdout.String(); strings.Contains(greeting, "/signin?code=") != wantLink {
			t.Errorf("want a link: %t, got %s", wantLink, greeting)
		}
		hub.Restart(t)
	}
}
