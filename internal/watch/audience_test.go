package watch

import (
	"net/http"
	"testing"
	"time"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/note"
)

func reads(globs ...string) acl.Rules { return acl.Rules{Read: globs} }

func TestEachRecipientGetsWhatBothItAndTheOwnerCanRead(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		const red = "---\nsubgraph: red\n---\n"
		owner := f.User(t, "owner", reads("a/**", "b/**"))
		ada, bob := f.User(t, "ada", reads("a/**", "c/**")), f.User(t, "bob", acl.Rules{Subgraphs: []string{"red"}})
		w := f.create(owner, Input{Name: "all", Users: []string{"ada", "Bob", "bob"}})
		f.fire(upsert("a/1.md", ""), upsert("b/1.md", ""), upsert("b/red.md", red), upsert("c/1.md", red))
		f.fire(move("b/1.md", "a/2.md"), move("a/1.md", "b/2.md"), upsert("b/red.md", "private"))
		f.fire(hide("a/2.md"))
		f.want(f.inbox(ada), "CREATE a/1.md | CREATE a/2.md, REMOVE a/1.md | REMOVE a/2.md")
		f.want(f.inbox(bob), "CREATE b/red.md | REMOVE b/red.md")
		f.want(f.inbox(owner), "")
		if last := f.fires(w)[2]; last.Status != note.FireDelivered || last.Reason != "bob can read none of the changes" || f.inbox(ada)[2].Reason != "" {
			t.Errorf("the last fire is %s: %s", last.Status, last.Reason)
		}

		f.Grant(t, "ada", reads("c/**"))
		f.want(f.inbox(ada), "")
	})
}

func TestTheCapCountsOnlyWhatARecipientCanRead(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		ada := f.User(t, "ada", reads("b/**"))
		f.create(f.Admin, Input{Name: "all", Users: []string{"ada", "admin"}})
		f.fire(append(manyNotes("a", 3*maxChanges), upsert("b/late.md", ""))...)
		f.want(f.inbox(ada), "CREATE b/late.md")
		if all := f.inbox(f.Admin)[0]; f.inbox(ada)[0].Truncated || !all.Truncated || len(all.Changes) != maxChanges {
			t.Errorf("only the admin's fire should be truncated; it has %d changes", len(all.Changes))
		}
	})
}

func TestARetryIsCheckedAgain(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		ada := f.User(t, "ada", reads("a/**", "b/**"))
		w := f.create(ada, Input{Name: "all", Webhook: f.hook("chat", http.StatusBadGateway)})
		f.fire(upsert("a/kept.md", ""), upsert("a/withdrawn.md", ""), upsert("b/revoked.md", ""))
		f.Grant(t, "ada", reads("a/**"))
		f.Edit(t, move("a/withdrawn.md", "secret.md"))
		f.receiver.answer("chat", http.StatusOK)
		pass(time.Minute)
		if retry := f.receiver.callsTo("chat")[1]; retry.Text != "`all`: 1 change\n• New `a/kept.md`" {
			t.Errorf("the retry says %q", retry.Text)
		}
		f.want(ok(f.service.Fires(t.Context(), ada, w, 2)), "RESET, REMOVE a/withdrawn.md | CREATE a/kept.md")
	})
}

func TestFiveFiresInARowForNobodySuspendAWatch(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		f.User(t, "ada", reads("a/**"))
		f.User(t, "bob", reads("**"))
		w := f.create(f.Admin, Input{Name: "all", Users: []string{"ada", "bob"}})
		ok(f.Auth.RemoveUser(t.Context(), f.Admin, "bob"))
		namesake := f.User(t, "bob", reads("**"))
		private := manyNotes("private", 2*maxSkippedFires-1)
		for i, edit := range private {
			if i == maxSkippedFires-1 {
				f.fire(upsert("a/1.md", ""))
			}
			f.wantStatus(w, note.WatchActive, "")
			f.fire(edit)
		}
		f.wantStatus(w, note.WatchSuspended, "5 fires in a row reached nobody: ada can read none of the changes; bob no longer exists")
		f.want(f.inbox(namesake), "")
		if status := f.fires(w)[0].Status; status != note.FireSkipped {
			t.Errorf("the first fire is %s", status)
		}
	})
}

func TestAWatchEndsWithItsOwner(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		w := f.create(f.User(t, "ada", reads("**")), Input{Name: "all", Webhook: f.hook("chat", http.StatusOK)})
		f.Put(t, "a.md", "")
		pass(time.Millisecond)
		ok(f.Auth.RemoveUser(t.Context(), f.Admin, "ada"))
		pass(time.Minute)
		f.wantStatus(w, note.WatchSuspended, "its owner ada no longer exists")
		if calls := f.receiver.callsTo("chat"); len(calls) != 0 {
			t.Errorf("got the calls %+v", calls)
		}
	})
}

func TestAResetStandsInForARemovalFromBeforeAChangeOfAccess(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		ada := f.User(t, "ada", reads("a/**"))
		f.Edit(t, upsert("a/gone.md", ""))
		f.create(f.Admin, Input{Name: "all", Users: []string{"ada"}})
		f.Edit(t, hide("a/gone.md"))
		f.Grant(t, "ada", reads("a/**", "b/**"))
		f.fire()
		if fires := f.inbox(ada); len(fires) != 1 || !fires[0].Reset || len(fires[0].Changes) != 0 {
			t.Errorf("ada has %+v, want one reset", fires)
		}
	})
}
