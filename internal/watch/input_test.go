package watch

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

func TestRefusalsNameTheField(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		ada := f.User(t, "ada", reads("a/**"))
		f.User(t, "newcomer", acl.Rules{})
		chat, open := f.hook("chat", http.StatusOK), []*note.FieldMatch{{Field: "open", Equals: true}}
		f.create(ada, Input{Name: "Taken"})
		for i, c := range []struct {
			field string
			code  note.Code
			spoil func(*Input)
		}{
			{"name", note.BadInput, func(in *Input) { in.Name = " " }},
			{"name", note.BadInput, func(in *Input) { in.Name = "a\x1b[2J" }},
			{"name", note.BadInput, func(in *Input) { in.Name = strings.Repeat("é", 101) }},
			{"name", note.AlreadyExists, func(in *Input) { in.Name = "taken" }},
			{"filter", note.BadInput, func(in *Input) { in.Filter = &note.Filter{Types: []string{""}} }},
			{"where", note.BadInput, func(in *Input) { in.Where = []*note.FieldMatch{{Field: "open"}} }},
			{"where", note.BadInput, func(in *Input) { in.Where, in.Kb = open, new("other") }},
			{"where", note.BadInput, func(in *Input) { in.Where = []*note.FieldMatch{{Field: "a", Equals: strings.Repeat("x", 1<<17)}} }},
			{"events", note.BadInput, func(in *Input) { in.Events = []note.Event{} }},
			{"events", note.BadInput, func(in *Input) { in.Events = []note.Event{"DELETE"} }},
			{"kb", note.Forbidden, func(in *Input) { in.Kb = new("other") }},
			{"kb", note.BadInput, func(in *Input) { in.Kb = new("") }},
			{"debounceSeconds", note.BadInput, func(in *Input) { in.DebounceSeconds = 0 }},
			{"debounceSeconds", note.BadInput, func(in *Input) { in.DebounceSeconds = 1 << 30 }},
			{"cadence", note.BadInput, func(in *Input) { in.Cadence = "YEARLY" }},
			{"webhook", note.NotFound, func(in *Input) { in.Webhook = new("other") }},
			{"webhook", note.BadInput, func(in *Input) { in.Webhook = new("https://example.com/hook") }},
			{"users", note.BadInput, func(in *Input) { in.Webhook, in.Users = chat, []string{"ada"} }},
			{"users", note.LimitExceeded, func(in *Input) { in.Users = make([]string, maxRecipients+1) }},
			{"users[1]", note.NotFound, func(in *Input) { in.Users = []string{"ada", "nobody"} }},
			{"users[0]", note.Forbidden, func(in *Input) { in.Users = []string{"newcomer"} }},
		} {
			in := Input{Name: "fine", DebounceSeconds: 1}
			c.spoil(&in)
			_, err := f.service.Create(t.Context(), ada, in)
			if refusal, ok := errors.AsType[*note.Error](err); !ok || refusal.Code != c.code || refusal.Details["field"] != c.field {
				t.Errorf("case %d: got %v (%s), want %s in %s", i, err, note.CodeOf(err), c.code, c.field)
			}
		}
		if watches := ok(f.service.List(t.Context(), ada, false)); len(watches) != 1 {
			t.Errorf("ada has %d watches", len(watches))
		}
	})
}

func TestAWriteThatWaitsItsTurnIsJudgedByTheRightsThen(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		w, ada := f.create(f.Admin, Input{Name: "all", Webhook: f.hook("chat", http.StatusOK)}), f.User(t, "ada", reads("**"))
		ok(f.Auth.SetUserAdmin(t.Context(), f.Admin, "ada", true))
		release := make(chan struct{})
		var writes sync.WaitGroup
		for _, write := range []func(){
			func() { _ = f.Store.Write(t.Context(), func(*store.Tx) error { <-release; return nil }) },
			func() { _, _ = f.Auth.SetUserAdmin(t.Context(), f.Admin, "ada", false) },
			func() { _, _ = f.service.Disable(t.Context(), ada, w.ID, "") },
			func() { _, _ = f.service.DeleteWebhook(t.Context(), ada, "chat") },
			func() { _, _ = f.service.Delete(t.Context(), ada, w.ID) },
		} {
			writes.Go(write)
			synctest.Wait()
		}
		close(release)
		writes.Wait()
		if now := f.stored(w); now == nil || now.Status != note.WatchActive {
			t.Errorf("one who was no longer an admin left the watch as %+v", now)
		}
	})
}

func TestEachOwnerHasACap(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		for i := range f.Notes.Limits().MaxWatches {
			f.create(f.Admin, Input{Name: fmt.Sprint(i)})
		}
		if _, err := f.service.Create(t.Context(), f.Admin, Input{Name: "more", DebounceSeconds: 1}); note.CodeOf(err) != note.LimitExceeded {
			t.Errorf("got %v", err)
		}
		f.create(f.User(t, "ada", reads("**")), Input{Name: "0"})
	})
}

func TestAWebhookIsHTTPSOrOnLoopback(t *testing.T) {
	for _, address := range []string{"https://example.com/a?b=c", " HTTPS://example.com:8443\n", "http://localhost:9/x", "http://127.0.0.1/", "http://[::1]:9"} {
		if _, err := cleanURL(address); err != nil {
			t.Errorf("%q: %v", address, err)
		}
	}
	for _, address := range []string{
		"", "example.com/hook", "https://", "https:///a", "ftp://localhost/", "https://example.com:0/", "https://example.com:99999/",
		"http://example.com/", "http://192.0.2.1/", "http://localhost.example.com/", "http://localhost@example.com/", "https://example.com/a\nb",
	} {
		if _, err := cleanURL(address); note.CodeOf(err) != note.BadInput {
			t.Errorf("%q: got %v", address, err)
		}
	}
}
