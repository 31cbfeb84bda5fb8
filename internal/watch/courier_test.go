package watch

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/notewire/notewire/note"
)

func TestRetriesKeepTheirIDAndOrderForADay(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		w := f.create(f.Admin, Input{Name: "all", Webhook: f.hook("chat", http.StatusInternalServerError)})
		edits := manyNotes("a", maxPendingFires+10)
		for _, edit := range edits {
			f.fire(edit)
		}
		f.restart()
		pass(30 * time.Hour)
		calls, fires := f.receiver.callsTo("chat"), f.fires(w)
		first, all := calls[1].at.Sub(calls[0].at), calls[len(calls)-1].at.Sub(calls[0].at)
		if len(calls) != maxAttempts || first < 4*time.Second || first > 6*time.Second || all < 22*time.Hour || all > 27*time.Hour {
			t.Errorf("got %d calls within %s, the second after %s", len(calls), all, first)
		}
		if slices.ContainsFunc(calls, func(c call) bool { return c.id != fires[0].ID }) {
			t.Error("a call has an id other than the first fire's")
		}
		if len(fires) > maxPendingFires+1 || fires[0].Status != note.FireFailed || fires[1].Status != note.FirePending {
			t.Errorf("got %d fires: %s, %s and so on", len(fires), fires[0].Status, fires[1].Status)
		}
		f.wantStatus(w, note.WatchSuspended, "HTTP 500")

		f.receiver.answer("chat", http.StatusNoContent)
		ok(f.service.Enable(t.Context(), f.Admin, w.ID, ""))
		pass(time.Minute)
		calls = f.receiver.callsTo("chat")[maxAttempts:]
		var told []note.Edit
		for _, c := range calls {
			for _, change := range c.Data.Changes {
				told = append(told, upsert(change.Path, ""))
			}
		}
		if calls[0].id != fires[0].ID || !slices.EqualFunc(told, edits, func(a, b note.Edit) bool { return a.Upsert.Path == b.Upsert.Path }) {
			t.Errorf("after enabling, %d calls told of %d of the %d changes, or not in order", len(calls), len(told), len(edits))
		}
		if got := f.service.Deliveries(); got["failed"] != 1 || got["delivered"] != int64(len(calls)) || ok(f.service.Backlog(t.Context())) != 0 {
			t.Errorf("the counters are %v", got)
		}
	})
}

func TestStoppingAWatchStopsItsCalls(t *testing.T) {
	ways := map[string]func(*fixture){
		"disable":        func(f *fixture) { ok(f.service.Disable(f.t.Context(), f.Admin, "all", "")) },
		"delete":         func(f *fixture) { ok(f.service.Delete(f.t.Context(), f.Admin, "all")) },
		"delete webhook": func(f *fixture) { ok(f.service.DeleteWebhook(f.t.Context(), f.Admin, "Chat")) },
	}
	for name, stop := range ways {
		t.Run(name, func(t *testing.T) {
			inFakeTime(t, func(t *testing.T, f *fixture) {
				f.create(f.Admin, Input{Name: "all", Webhook: f.hook("chat", http.StatusServiceUnavailable)})
				f.fire(upsert("a.md", ""))
				stop(f)
				f.fire(upsert("b.md", ""))
				pass(time.Hour)
				f.restart()
				pass(time.Hour)
				if calls := f.receiver.callsTo("chat"); len(calls) != 1 {
					t.Errorf("got %d calls, want only the first", len(calls))
				}
			})
		})
	}
}

func TestADeadReceiverDelaysNoOther(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		dead := f.hook("dead", hangs)
		first := f.create(f.Admin, Input{Name: "first", Filter: under("early"), Webhook: dead})
		f.fire(upsert("early/a.md", ""))
		for i := range 5 * callsPerWebhook {
			f.create(f.Admin, Input{Name: fmt.Sprint(i), Webhook: dead})
		}
		f.fire(upsert("a.md", ""))
		f.create(f.Admin, Input{Name: "alive", Webhook: f.hook("alive", http.StatusOK)})
		f.create(f.Admin, Input{Name: "inbox"})
		f.fire(upsert("b.md", ""))
		f.want(f.inbox(f.Admin), "CREATE b.md")
		if alive, dead := f.receiver.callsTo("alive"), f.receiver.callsTo("dead"); len(alive) != 1 || len(dead) != callsPerWebhook {
			t.Errorf("got %d calls to the living and %d to the dead", len(alive), len(dead))
		}
		pass(callTimeout)
		if reason := f.fires(first)[0].Reason; reason != "the receiver did not answer within 15s" {
			t.Errorf("the reason is %q", reason)
		}
	})
}

func TestRedirectsAreNotFollowedAndGoneIsFinal(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		moved := f.create(f.Admin, Input{Name: "moved", Webhook: f.hook("moved", http.StatusTemporaryRedirect)})
		gone := f.create(f.Admin, Input{Name: "gone", Webhook: f.hook("gone", http.StatusGone)})
		f.fire(upsert("a.md", ""))
		if fire := f.fires(moved)[0]; fire.Status != note.FirePending || len(f.receiver.callsTo("elsewhere")) != 0 {
			t.Errorf("the fire is %s: %s", fire.Status, fire.Reason)
		}
		f.wantStatus(gone, note.WatchSuspended, "HTTP 410")
	})
}

func TestTheSummaryHoldsNoMarkup(t *testing.T) {
	data := fireData{WatchName: "<!channel> & co", Reset: true, Changes: []changeData{
		{Event: note.Move, PreviousPath: "@all.md", Path: "`[x](https://example.com)\u202e.md"},
	}}
	const want = "`&lt;!channel&gt; &amp; co`: 1 change\n• Moved `@\u200ball.md` to `'[x](https://example.com)\ufffd.md`\n" +
		"The feed was reset, so changes may be missing."
	if got := data.summary(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
