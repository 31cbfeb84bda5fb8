package watch

import (
	"fmt"
	"testing"

	"github.com/notewire/notewire/note"
)

func TestARecipientCanMuteASender(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		ada, bob, eve := f.User(t, "ada", reads("**")), f.User(t, "bob", reads("**")), f.User(t, "Eve", reads("**"))
		f.create(ada, Input{Name: "own", Filter: under("own")})
		w := f.create(eve, Input{Name: "noise", Filter: under("noise"), Users: []string{"ada", "bob"}})
		f.fire(upsert("own/1.md", ""))
		f.fire(upsert("noise/1.md", ""))
		if !ok(f.service.Mute(t.Context(), ada, "eve")) || ok(f.service.Mute(t.Context(), ada, "EVE")) {
			t.Error("only the first mute should change anything")
		}
		f.fire(upsert("noise/2.md", ""))
		f.want(ok(f.service.Inbox(t.Context(), ada, 1)), "CREATE own/1.md")
		f.want(f.inbox(bob), "CREATE noise/1.md | CREATE noise/2.md")
		if reason, muted := f.fires(w)[1].Reason, ok(f.service.Muted(t.Context(), ada)); reason != "ada has muted Eve" || fmt.Sprint(muted) != "[Eve]" {
			t.Errorf("the reason is %q, and ada has muted %s", reason, muted)
		}
		if _, err := f.service.Create(t.Context(), eve, Input{Name: "again", DebounceSeconds: 1, Users: []string{"ada"}}); note.CodeOf(err) != note.Forbidden {
			t.Errorf("a new watch for ada gave %v", err)
		}

		if !ok(f.service.Unmute(t.Context(), ada, "eve")) || ok(f.service.Unmute(t.Context(), ada, "eve")) {
			t.Error("only the first unmute should change anything")
		}
		f.fire(upsert("noise/3.md", ""))
		f.want(f.inbox(ada), "CREATE own/1.md | CREATE noise/1.md | CREATE noise/3.md")
	})
}

func TestOnlyAnotherKnownSenderCanBeMuted(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		ada := f.User(t, "ada", reads("**"))
		f.create(ada, Input{Name: "own"})
		f.fire(upsert("a.md", ""))
		for name, want := range map[string]note.Code{"admin": "", "Ada": note.BadInput, "nobody": note.NotFound} {
			if _, err := f.service.Mute(t.Context(), ada, name); note.CodeOf(err) != want {
				t.Errorf("muting %s gave %v, want %q", name, err, want)
			}
		}
	})
}
