package e2e

import (
	"fmt"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// numbered returns edits that create folder/from.md up to, but not including, folder/to.md.
func numbered(folder string, from, to int) (edits []vars) {
	for i := from; i < to; i++ {
		edits = append(edits, hubtest.Upsert(fmt.Sprintf("%s/%06d.md", folder, i), fmt.Sprint(folder, i)))
	}
	return edits
}

func TestEveryOddCursorGetsAnErrorOrAReset(t *testing.T) {
	t.Parallel()
	hub, other := hubtest.Start(t), hubtest.Start(t)
	sameLength := other.Admin.Put(t, "theirs.md", "").Cursor
	future := other.Admin.Write(t, numbered("theirs", 0, 20)...).Cursor
	head := hub.Admin.Put(t, "a.md", "").Cursor

	for _, cursor := range []string{"0", "nonsense", head[:len(head)-1], head + "A", " " + head} {
		hub.Admin.Ask(t, feed{Cursor: cursor}).Refused(t, "BAD_CURSOR")
		refusal(t, hub.Admin.Subscribe(t, feed{Cursor: cursor})).Refused(t, "BAD_CURSOR")
	}
	refusal(t, hub.Admin.With("Last-Event-ID", "17").Subscribe(t, feed{Cursor: head})).Refused(t, "BAD_CURSOR")

	for _, c := range []struct {
		feed    feed
		changes string
		reset   bool
	}{
		{feed{}, "", false},
		{feed{From: "BEGINNING"}, "CREATE a.md", true},
		{feed{From: "BEGINNING", Cursor: head}, "", false},
		{feed{Cursor: sameLength, Wait: 55}, "", true},
		{feed{Cursor: future, Wait: 55}, "", true},
		{feed{From: "BEGINNING", Cursor: sameLength}, "CREATE a.md", true},
		{feed{From: "BEGINNING", Cursor: future}, "CREATE a.md", true},
	} {
		for _, page := range []hubtest.Page{hub.Admin.Poll(t, c.feed), hub.Admin.Subscribe(t, c.feed).Page(t)} {
			if page.Reset != c.reset || page.Changes.String() != c.changes || !page.HasMore && page.NextCursor != head {
				t.Errorf("%+v: got %+v", c.feed, page)
			}
		}
	}
}

func TestAPeerConvergesAfterARestoreFromBackup(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	peer := hub.InvitePeer(t, "north", access{Read: []string{"**"}}).Client()
	hub.Admin.Write(t, numbered("kept", 0, 100)...)
	restore := hub.Backup(t)
	hub.Admin.Write(t, numbered("lost", 100, 150)...)
	var mirror hubtest.Mirror
	if mirror.CatchUp(t, peer, 0); len(mirror.Notes) != 150 {
		t.Fatalf("the peer holds %d notes", len(mirror.Notes))
	}

	restore()
	hub.Admin.Write(t, numbered("new", 100, 200)...)
	mirror.CatchUp(t, peer, 30)
	if hubtest.SameNotes(t, mirror.Notes, hub.Admin.Notes(t, nil)); mirror.Resets != 2 || len(mirror.Notes) != 200 {
		t.Errorf("%d resets and %d notes, want 2 and 200", mirror.Resets, len(mirror.Notes))
	}
}

func TestAChangeOfAccessResetsOnlyItsReaders(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	ada, bob := hub.NewUser(t, "ada", access{Read: []string{"old/**"}}), hub.NewUser(t, "bob", access{Read: []string{"old/**"}})
	hub.Admin.Write(t, hubtest.Upsert("old/a.md", ""), hubtest.Upsert("new/secret.md", ""), hubtest.Upsert("new/b.md", ""))
	start := hub.Admin.Head(t)

	ada.Mint(t, access{}, 60)
	hub.SetUserAccess(t, "ada", access{Read: []string{"old/**"}})
	hub.SetPublicAccess(t, access{})
	if ada.Drain(t, feed{Cursor: start}).Reset {
		t.Error("a change that changes nothing resets")
	}

	hub.Admin.Write(t, hubtest.Hide("new/secret.md"), hubtest.Append("new/b.md", "x"))
	hub.SetUserAccess(t, "ada", access{Read: []string{"new/**"}})
	hub.Admin.Write(t, hubtest.Upsert("new/c.md", ""), hubtest.Hide("new/c.md"), hubtest.Upsert("new/d.md", ""))
	for _, limit := range []int{1, 100} {
		// The note that went before the grant was never ada's to know of.
		events := ada.Drain(t, feed{Cursor: start, Limit: limit})
		if events.Changes.Want(t, "UPDATE new/b.md, REMOVE new/c.md, CREATE new/d.md"); !events.Reset {
			t.Error("a reader of events is not told of its new access")
		}
		copied := ada.Drain(t, feed{Cursor: start, From: "BEGINNING", Limit: limit})
		if copied.Changes.Want(t, "CREATE new/b.md, CREATE new/d.md"); !copied.Reset {
			t.Error("a keeper of a copy is not told of its new access")
		}
	}
	if bob.Drain(t, feed{Cursor: start}).Reset {
		t.Error("another user's grant resets")
	}
	hub.SetPublicAccess(t, access{Subgraphs: []string{"press"}})
	if !bob.Drain(t, feed{Cursor: start}).Reset || hub.Admin.Drain(t, feed{Cursor: start}).Reset {
		t.Error("public access must reset restricted readers, and no others")
	}
}
