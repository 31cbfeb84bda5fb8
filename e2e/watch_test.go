package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/store/pgtest"
)

type watchFire struct {
	ID, Kb  string
	Changes hubtest.Changes
}

const watchFireFields = "{ id kb changes { event path } }"

func createWatch(t *testing.T, owner *hubtest.Client, input vars) string {
	t.Helper()
	input["debounceSeconds"] = 1
	return hubtest.Query[struct{ ID string }](t, owner, `mutation($w: WatchInput!) { createWatch(watch: $w) { id } }`, vars{"w": input}).ID
}

// inboxChanges waits until an inbox has so many changes, and returns them, oldest first.
func inboxChanges(t *testing.T, c *hubtest.Client, count int) (changes hubtest.Changes) {
	t.Helper()
	hubtest.Eventually(t, fmt.Sprint("the inbox has ", count, " changes"), func() bool {
		changes = nil
		for _, fire := range slices.Backward(hubtest.Query[[]watchFire](t, c, "{ inbox(first: 1000) "+watchFireFields+" }", nil)) {
			changes = append(changes, fire.Changes...)
		}
		return len(changes) >= count
	})
	return changes
}

// hookReceiver is a webhook's other end, on loopback.
type hookReceiver struct {
	url, secret string

	mu      sync.Mutex
	failing bool
	calls   []hookCall
}

type hookCall struct {
	Body    string            `json:"body"`
	Headers map[string]string `json:"headers"`
	fire    watchFire
}

// newHookReceiver registers one under the name "hook".
func newHookReceiver(t *testing.T, hub *hubtest.Hub) *hookReceiver {
	t.Helper()
	r := &hookReceiver{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		var message struct{ Data watchFire }
		if json.Unmarshal(body, &message) != nil {
			return // The hub was killed in the middle of the call.
		}
		call := hookCall{Body: string(body), Headers: map[string]string{}, fire: message.Data}
		for name := range request.Header {
			call.Headers[strings.ToLower(name)] = request.Header.Get(name)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.calls = append(r.calls, call); r.failing {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(server.Close)
	r.url = server.URL + "/secret-path"
	r.secret = strings.TrimSpace(hub.Run(t, "webhook", "add", "hook", r.url))
	return r
}

func (r *hookReceiver) fail(failing bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failing = failing
}

// await returns the calls so far, once one of them holds a text.
func (r *hookReceiver) await(t *testing.T, text string) (calls []hookCall) {
	t.Helper()
	hubtest.Eventually(t, "the webhook hears of "+text, func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		calls = slices.Clone(r.calls)
		return slices.ContainsFunc(calls, func(call hookCall) bool { return strings.Contains(call.Body, text) })
	})
	return calls
}

// heard drops the repeats of an id, as a receiver should.
func heard(t *testing.T, calls []hookCall) (changes hubtest.Changes) {
	t.Helper()
	for i, call := range calls {
		if i == 0 || call.Headers["webhook-id"] != calls[i-1].Headers["webhook-id"] {
			changes = append(changes, call.fire.Changes...)
		} else if call.Body != calls[i-1].Body {
			t.Errorf("one id has two bodies:\n%s\n%s", calls[i-1].Body, call.Body)
		}
	}
	return changes
}

func TestKillsLoseAndDoubleNoFire(t *testing.T) {
	t.Parallel()
	const watches, kills = 8, 8
	hub, random := hubtest.Start(t), rand.New(rand.NewPCG(7, 7))
	receiver := newHookReceiver(t, hub)
	createWatch(t, hub.Admin, vars{"name": "hook", "webhook": "hook"})
	// Their windows close at different moments, so a kill finds each at another stage.
	for i := range watches {
		createWatch(t, hub.Admin, vars{"name": fmt.Sprint(i), "filter": vars{"includePatterns": []string{fmt.Sprint(i, "/**")}}})
	}
	var written []string
	for range kills {
		for range 1 + random.IntN(18) {
			path := fmt.Sprintf("%d/%d.md", random.IntN(watches), len(written))
			hub.Admin.Put(t, path, "")
			written = append(written, "CREATE "+path)
			time.Sleep(time.Duration(random.IntN(100)) * time.Millisecond)
		}
		hub.Kill()
		hub.Restart(t)
	}
	hub.Admin.Put(t, "0/last.md", "")
	written = append(written, "CREATE 0/last.md")
	heard(t, receiver.await(t, "0/last.md")).Want(t, strings.Join(written, ", "))
	told := strings.Split(inboxChanges(t, hub.Admin, len(written)).String(), ", ")
	if slices.Sort(told); !slices.Equal(told, slices.Sorted(slices.Values(written))) {
		t.Errorf("the inbox has %s, want %s", told, written)
	}
}

func TestAReceiverThatFailsAcrossARestartMissesNothing(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	receiver := newHookReceiver(t, hub)
	receiver.fail(true)
	hub.Run(t, "watch", "create", "all", "--webhook", "hook", "--debounce", "1s")
	hub.Admin.Put(t, "first.md", "private words")
	hubtest.Eventually(t, "the fire has failed once", func() bool { return strings.Contains(hub.Run(t, "watch", "fires", "all"), "HTTP 503") })
	hub.Admin.Put(t, "second.md", "")
	hub.Restart(t)
	receiver.fail(false)
	calls := receiver.await(t, "second.md")
	heard(t, calls).Want(t, "CREATE first.md, CREATE second.md")
	if len(calls) < 3 || strings.Contains(calls[0].Body, "private words") {
		t.Errorf("got the calls %+v", calls)
	}
}

func TestSignaturesVerifyWithTheNpmPackage(t *testing.T) {
	t.Parallel()
	node(t, "webhook.js")
	hub := hubtest.Start(t)
	receiver := newHookReceiver(t, hub)
	createWatch(t, hub.Admin, vars{"name": "all", "webhook": "hook"})
	hub.Admin.Put(t, "日本語 <b>.md", "")
	verify := func(call hookCall) hubtest.Result {
		input, err := json.Marshal(call)
		if err != nil {
			t.Fatal(err)
		}
		cmd := node(t, "webhook.js")
		cmd.Stdin, cmd.Env = bytes.NewReader(input), append(os.Environ(), "SECRET="+receiver.secret)
		return hubtest.Run(t, cmd)
	}
	call := receiver.await(t, "日本語")[0]
	if result := verify(call); result.Stdout != "watch.fired\n" {
		t.Errorf("the call was refused: %+v", result)
	}
	call.Body += " "
	if result := verify(call); !strings.Contains(result.Stderr, "No matching signature") {
		t.Errorf("another body passed: %+v", result)
	}
}

func TestWatchesAndWebhooksAreOnlyForTheirOwn(t *testing.T) {
	t.Parallel()
	hub, all := hubtest.Start(t), access{Read: []string{"**"}}
	receiver := newHookReceiver(t, hub)
	hub.SetPublicAccess(t, all)
	ada, bob := hub.NewUser(t, "ada", all), hub.NewUser(t, "bob", all)
	id := vars{"id": createWatch(t, ada, vars{"name": "mine", "webhook": "hook"})}

	scoped := hub.As(hub.Admin.Mint(t, all, 60))
	for _, query := range []string{`{ watches { id } }`, `{ watch(id: "mine") { id } }`, `{ inbox { id } }`, `{ webhooks { name } }`,
		`{ mutedSenders }`, `mutation { muteSender(name: "bob") }`, `mutation { unmuteSender(name: "bob") }`,
		`mutation { createWatch(watch: {name: "a"}) { id } }`, `mutation { disableWatch(id: "mine") { id } }`, `mutation { deleteWatch(id: "mine") }`} {
		scoped.Do(t, query, nil).Refused(t, "FORBIDDEN")
		hub.Anonymous().Do(t, query, nil).Refused(t, "UNAUTHENTICATED")
	}
	for _, query := range []string{`{ watches(all: true) { id } }`, `mutation { createWebhook(name: "a", url: "` + receiver.url + `") { id } }`,
		`mutation { testWebhook(name: "hook") { delivered } }`, `mutation { deleteWebhook(name: "hook") }`} {
		bob.Do(t, query, nil).Refused(t, "FORBIDDEN")
	}
	bob.Do(t, `mutation($id: ID!) { disableWatch(id: $id) { id } }`, id).Refused(t, "NOT_FOUND")
	const want = `{"data":{"watch":null,"watches":[],"webhooks":[{"name":"hook","url":null}]}}`
	if got := bob.Do(t, `query($id: ID!) { watch(id: $id) { id } watches { id } webhooks { name url } }`, id).Body; strings.TrimSpace(got) != want {
		t.Errorf("bob got %s", got)
	}
	const remove = `mutation($id: ID!) { deleteWatch(id: $id) }`
	if hubtest.Query[bool](t, bob, remove, id) || !hubtest.Query[bool](t, hub.Admin, remove, id) {
		t.Error("ada's watch should be an admin's to remove, and not bob's")
	}
}

func TestTheInboxIsLive(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	hub.NewUser(t, "ada", access{Read: []string{"open/**"}})
	token := hub.NewToken(t, "ada")
	stream := hub.As(token.Secret).Open(t, "subscription { liveInbox "+watchFireFields+" }", nil)
	next := func(count int) []watchFire {
		t.Helper()
		fires := hubtest.Value[[]watchFire](t, stream.Next(t).Response)
		if len(fires) != count {
			t.Fatalf("got %+v, want %d fires", fires, count)
		}
		return fires
	}
	next(0)
	createWatch(t, hub.Admin, vars{"name": "all", "users": []string{"ada"}})
	hub.Admin.Write(t, hubtest.Upsert("private.md", ""), hubtest.Upsert("open/a.md", ""))
	next(1)[0].Changes.Want(t, "CREATE open/a.md")
	hub.As(token.Secret).Do(t, `mutation { muteSender(name: "admin.key") }`, nil).OK(t)
	next(0)
	hub.As(token.Secret).Do(t, `mutation { unmuteSender(name: "admin.key") }`, nil).OK(t)
	next(1)
	hub.Run(t, "watch", "rm", "all")
	next(0)
	hub.Revoke(t, token.ID)
	stream.Rest(t)[0].Refused(t, "UNAUTHENTICATED")
}

func TestAWatchOnAKbRidesOutAnOutage(t *testing.T) {
	t.Parallel()
	provider, hub := hubtest.Start(t), hubtest.Start(t)
	hub.Run(t, "kb", "add", "far", strings.TrimSpace(provider.Run(t, "peer", "invite", "near", "--read", "open/**")))
	hub.Run(t, "watch", "create", "far", "--kb", "far", "--debounce", "1s")
	provider.Admin.Write(t, hubtest.Upsert("private.md", ""), hubtest.Upsert("open/a.md", ""))
	hub.Admin.Put(t, "open/local.md", "")
	inboxChanges(t, hub.Admin, 1).Want(t, "CREATE open/a.md")
	version := hubtest.Query[struct{ VersionID string }](t, provider.Admin, `{ note(path: "open/a.md") { versionId } }`, nil).VersionID
	if inbox := hub.Admin.Do(t, "{ inbox { changes { versionId } } }", nil).Body; !strings.Contains(inbox, `"`+version+`"`) {
		t.Errorf("%s lacks the kb's version id %s", inbox, version)
	}

	provider.WhileAway(t, func(admin *hubtest.Client) {
		admin.Write(t, hubtest.Move("open/a.md", "open/b.md"))
		hub.Restart(t)
		if shown := hub.Run(t, "watch", "show", "far"); !strings.Contains(shown, "lag\tunknown") || !strings.Contains(shown, "ACTIVE") {
			t.Errorf("during the outage it shows:\n%s", shown)
		}
	})
	inboxChanges(t, hub.Admin, 2).Want(t, "CREATE open/a.md, MOVE open/b.md")

	provider.Run(t, "peer", "revoke", "near")
	hubtest.Eventually(t, "the watch is suspended", func() bool { return strings.Contains(hub.Run(t, "watch", "ls"), "SUSPENDED") })
}

func TestAnotherNodeTakesOverTheWatches(t *testing.T) {
	t.Parallel()
	nodes := hubtest.StartNodes(t, pgtest.New(t), 2)
	leads := func(node *hubtest.Hub) bool { return strings.Contains(node.Stderr.String(), "now leads") }
	hubtest.Eventually(t, "a node leads", func() bool { return slices.ContainsFunc(nodes, leads) })
	leader := slices.IndexFunc(nodes, leads)
	other := nodes[1-leader].Admin
	createWatch(t, other, vars{"name": "open", "where": []vars{{"field": "subgraph", "exists": true}}})
	other.Put(t, "a.md", hubtest.InSubgraph("red", ""))
	inboxChanges(t, other, 1)
	other.Put(t, "a.md", "")
	nodes[leader].Kill()
	inboxChanges(t, other, 2).Want(t, "CREATE a.md, REMOVE a.md")
}

func TestTheWatchAndWebhookCommands(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	receiver := newHookReceiver(t, hub)
	prints := func(want string, args ...string) {
		t.Helper()
		if got := hub.Run(t, args...); !strings.Contains(got, want) {
			t.Errorf("%s printed %q, want %q in it", args, got, want)
		}
	}
	fails := func(want string, args ...string) {
		t.Helper()
		if result := hubtest.Run(t, hub.Command(t, args...)); result.Status == 0 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%s gave %+v, want a failure with %q", args, result, want)
		}
	}
	prints(receiver.url, "webhook", "ls")
	prints("delivered", "webhook", "test", "hook")
	receiver.fail(true)
	fails("HTTP 503", "webhook", "test", "hook")
	fails("none of create", "watch", "create", "a", "--event", "delete")
	fails("whole number of seconds", "watch", "create", "a", "--debounce", "1500ms")

	prints("watch_", "watch", "create", "Open tasks", "--type", "task", "--where", "rank=1", "--event", "create", "--debounce", "1s")
	prints("inbox of admin.key\ttype task; where rank=1; event CREATE", "watch", "ls")
	prints("PAUSED", "watch", "disable", "open tasks", "--reason", "holiday")
	hub.Admin.Put(t, "a.md", "---\ntype: task\nrank: 1\n---\n")
	prints("lag\t1 change\n", "watch", "show", "Open tasks")
	prints(`"action":"PAUSED","actor":"admin.key","reason":"holiday"`, "watch", "show", "Open tasks", "--json")
	prints("ACTIVE", "watch", "enable", "Open tasks")
	inboxChanges(t, hub.Admin, 1)
	prints("Open tasks\tCREATE\ta.md", "watch", "inbox")
	prints("DELIVERED\t1 change", "watch", "fires", "Open tasks")
	hub.Run(t, "watch", "rm", "Open tasks")
	fails("there is no watch", "watch", "show", "Open tasks")

	hub.Run(t, "watch", "create", "digest", "--webhook", "hook", "--cadence", "weekly")
	hub.Run(t, "webhook", "rm", "hook")
	prints("SUSPENDED: the webhook hook was removed", "watch", "show", "digest")
	fails("there is no webhook", "watch", "enable", "digest")
}
