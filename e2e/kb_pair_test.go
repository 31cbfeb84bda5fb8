package e2e

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

const addKb = `mutation($name: String!, $invite: String!) { addKb(name: $name, invite: $invite) { name } }`

var everything = access{Read: []string{"**"}}

// pair is two hubs: a reads b as the kb "lab", through a tap. b knows a as "home".
type pair struct {
	a, b *hubtest.Hub
	tap  *tap
	// invite leads through the tap.
	invite hubtest.Invite
	// lab is a's admin, reading the kb.
	lab kbReader
}

func newPair(t *testing.T, grant access, flagsOfB ...string) *pair {
	t.Helper()
	p := &pair{a: hubtest.Start(t, "--heartbeat", "50ms"), b: hubtest.Start(t, flagsOfB...)}
	p.tap, p.lab = newTap(t, p.b), kbReader{p.a.Admin}
	p.add(t, p.b.InvitePeer(t, "home", grant))
	return p
}

func (p *pair) add(t *testing.T, invite hubtest.Invite) {
	t.Helper()
	p.invite = redirected(invite, p.tap.url+"/peer/graphql")
	p.a.Admin.Do(t, addKb, vars{"name": "lab", "invite": p.invite.Invite}).OK(t)
}

func (p *pair) awaitParked(t *testing.T, polls int64) {
	t.Helper()
	hubtest.Eventually(t, "as many polls are parked as expected", func() bool { return p.tap.parked.Load() == polls })
}

// redirected returns an invite with another address, in the documented format.
func redirected(invite hubtest.Invite, address string) hubtest.Invite {
	encoded, _ := json.Marshal(vars{"url": address, "audience": invite.Audience, "kid": invite.Kid, "secret": invite.Secret})
	invite.URL, invite.Invite = address, "nwi_"+base64.RawURLEncoding.EncodeToString(encoded)
	return invite
}

// tap is a proxy that counts a hub's calls to its kb. It answers 502 while that is down.
type tap struct {
	url string
	// calls counts all so far, and parked the long-polls that are open.
	calls, parked atomic.Int64
	// intercept, if set, stands in for the proxy.
	intercept atomic.Pointer[interceptor]
}

type interceptor func(w http.ResponseWriter, r *http.Request, body []byte, forward http.Handler)

func newTap(t *testing.T, kb *hubtest.Hub) *tap {
	target, _ := url.Parse(kb.URL)
	proxy := &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: &http.Transport{DisableKeepAlives: true},
		ErrorLog:  log.New(io.Discard, "", 0),
	}
	tp := &tap{}
	tp.url = serveMock(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		tp.calls.Add(1)
		var call struct{ Variables struct{ WaitSeconds int } }
		if json.Unmarshal(body, &call) == nil && call.Variables.WaitSeconds > 0 {
			tp.parked.Add(1)
			defer tp.parked.Add(-1)
		}
		if intercept := tp.intercept.Load(); intercept != nil {
			(*intercept)(w, r, body, proxy)
		} else {
			proxy.ServeHTTP(w, r)
		}
	})
	return tp
}

func (tp *tap) set(intercept interceptor) { tp.intercept.Store(&intercept) }

// serveMock serves until the test ends, which also ends the requests that are open.
func serveMock(t *testing.T, handle http.HandlerFunc) (address string) {
	server := httptest.NewUnstartedServer(handle)
	server.Config.BaseContext = func(net.Listener) context.Context { return t.Context() }
	server.Start()
	t.Cleanup(server.Close)
	return server.URL
}

// kbReader reads the feed of the kb "lab".
type kbReader struct{ *hubtest.Client }

func inLab(query string, variables vars) (string, vars) {
	return strings.Replace(query, "(cursor: $cursor", `(kb: "lab", cursor: $cursor`, 1), variables
}

func (r kbReader) ask(t *testing.T, f feed) *hubtest.Response {
	t.Helper()
	query, variables := inLab(f.Query())
	return r.Do(t, query, variables)
}

func (r kbReader) poll(t *testing.T, f feed) hubtest.Page {
	t.Helper()
	return hubtest.Value[hubtest.Page](t, r.ask(t, f))
}

// park starts a long-poll, and returns a function that waits for its answer.
func (r kbReader) park(t *testing.T, f feed) func() *hubtest.Response {
	f.Wait = 55
	result := sync.OnceValues(func() (*hubtest.Response, error) { return r.Try(inLab(f.Query())) })
	go func() { _, _ = result() }()
	return func() *hubtest.Response {
		t.Helper()
		response, err := result()
		if err != nil {
			t.Fatal(err)
		}
		return response
	}
}

func (r kbReader) subscribe(t *testing.T, f feed) *hubtest.Stream {
	t.Helper()
	query, variables := inLab(f.Subscription())
	return r.Open(t, query, variables)
}

func (r kbReader) listen(t *testing.T, f feed) *hubtest.Stream {
	t.Helper()
	stream := r.subscribe(t, f)
	stream.Page(t).Changes.Want(t, "")
	return stream
}

func (r kbReader) catchUp(t *testing.T, mirror *hubtest.Mirror) {
	t.Helper()
	for more := true; more; {
		page := r.poll(t, mirror.Feed())
		mirror.Apply(page)
		more = page.HasMore
	}
}

// streamUntil applies pages until the mirror is complete and holds exactly these notes.
func streamUntil(t *testing.T, stream *hubtest.Stream, mirror *hubtest.Mirror, want map[string]string) {
	t.Helper()
	for more := false; more || mirror.Cursor == "" || !maps.Equal(mirror.Notes, want); {
		event, err := stream.Read()
		if err != nil {
			t.Error(err)
			hubtest.SameNotes(t, mirror.Notes, want)
			t.FailNow()
		}
		page := event.Page(t)
		mirror.Apply(page)
		more = page.HasMore
	}
}

// wantEnd reads a stream to its end, which must be this error and no news of "afterwards".
func wantEnd(t *testing.T, stream *hubtest.Stream, code string) {
	t.Helper()
	told := slices.ContainsFunc(stream.Rest(t), func(e hubtest.Event) bool { return e.Code() == code && e.ID == "" })
	if !told || strings.Contains(stream.Transcript(), "afterwards") {
		t.Errorf("want %s with no id, and no change, got:\n%s", code, stream.Transcript())
	}
}
