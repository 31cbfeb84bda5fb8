package watch

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub/hubfixture"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

type fixture struct {
	*hubfixture.Hub
	t        *testing.T
	service  *Service
	receiver *receiver
	stop     func()
}

// inFakeTime runs a test on a hub of its own, from midnight on a Saturday.
func inFakeTime(t *testing.T, test func(*testing.T, *fixture)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{Hub: hubfixture.New(t), t: t, receiver: &receiver{status: map[string]int{}}}
		f.start()
		test(t, f)
	})
}

// start runs a new service, which knows only what is stored.
func (f *fixture) start() {
	service := New(f.Store, f.Auth, f.Notes, federation.NewKbs(f.Auth, f.Notes))
	service.client.Transport = f.receiver
	ctx, cancel := context.WithCancel(f.t.Context())
	var running sync.WaitGroup
	running.Go(func() { service.Run(ctx) })
	f.service, f.stop = service, func() {
		cancel()
		running.Wait()
	}
	f.t.Cleanup(f.stop)
	synctest.Wait()
}

func (f *fixture) restart() {
	f.stop()
	f.start()
}

func pass(d time.Duration) {
	synctest.Wait()
	time.Sleep(d)
	synctest.Wait()
}

// ok is for calls that a test does not expect to fail.
func ok[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func under(folder string) *note.Filter {
	return &note.Filter{IncludePatterns: []string{folder + "/**"}}
}

// create gives a watch a debounce of one second, unless it has another.
func (f *fixture) create(owner *auth.Session, in Input) *store.Watch {
	in.DebounceSeconds = max(in.DebounceSeconds, 1)
	return ok(f.service.Create(f.t.Context(), owner, in))
}

// fire makes one write, and waits for the window that it opens.
func (f *fixture) fire(edits ...note.Edit) {
	f.Edit(f.t, edits...)
	pass(2 * time.Second)
}

func (f *fixture) stored(w *store.Watch) *store.Watch {
	return ok(f.service.Get(f.t.Context(), f.Admin, w.ID))
}

// fires returns a watch's history, oldest first.
func (f *fixture) fires(w *store.Watch) []Fire {
	fires := ok(f.service.Fires(f.t.Context(), f.Admin, w, 1000))
	slices.Reverse(fires)
	return fires
}

func (f *fixture) inbox(session *auth.Session) []Fire {
	fires := ok(f.service.Inbox(f.t.Context(), session, 1000))
	slices.Reverse(fires)
	return fires
}

// want checks fires, written like "CREATE a.md, REMOVE b.md | RESET".
func (f *fixture) want(fires []Fire, want string) {
	f.t.Helper()
	var all []string
	for _, fire := range fires {
		var words []string
		if fire.Reset {
			words = append(words, "RESET")
		}
		for _, change := range fire.Changes {
			words = append(words, strings.Join(strings.Fields(string(change.Event)+" "+change.PreviousPath+" "+change.Path), " "))
		}
		all = append(all, strings.Join(words, ", "))
	}
	if got := strings.Join(all, " | "); got != want {
		f.t.Errorf("got the fires %q, want %q", got, want)
	}
}

func (f *fixture) wantStatus(w *store.Watch, status note.WatchStatus, reason string) {
	f.t.Helper()
	if got := f.stored(w); got.Status != status || !strings.Contains(got.Reason, reason) {
		f.t.Errorf("the watch is %s (%s), want %s (%s)", got.Status, got.Reason, status, reason)
	}
}

// hook registers a webhook that the receiver answers with a status, and returns its name.
func (f *fixture) hook(name string, status int) *string {
	f.receiver.answer(name, status)
	ok(f.service.CreateWebhook(f.t.Context(), f.Admin, name, "http://localhost/"+name))
	return &name
}

// hangs is the status of a receiver that never answers.
const hangs = 0

// receiver stands in for the network, so no call leaves the process.
type receiver struct {
	mu     sync.Mutex
	status map[string]int
	calls  []call
}

type call struct {
	hook, id string
	at       time.Time
	message
}

func (r *receiver) answer(hook string, status int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status[hook] = status
}

func (r *receiver) callsTo(hook string) []call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.calls), func(c call) bool { return c.hook != hook })
}

func (r *receiver) RoundTrip(request *http.Request) (*http.Response, error) {
	c := call{hook: request.URL.Path[1:], id: request.Header.Get("Webhook-Id"), at: time.Now()}
	if err := json.NewDecoder(request.Body).Decode(&c.message); err != nil {
		return nil, err
	}
	r.mu.Lock()
	r.calls = append(r.calls, c)
	status := r.status[c.hook]
	r.mu.Unlock()
	if status == hangs {
		<-request.Context().Done()
		return nil, request.Context().Err()
	}
	header := http.Header{"Location": {"http://localhost/elsewhere"}}
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader("")), Request: request}, nil
}
