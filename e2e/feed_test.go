package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestANoteThatLeavesTheViewIsOnlyItsOldPath(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	ada := hub.NewUser(t, "ada", access{Subgraphs: []string{"team"}, Read: []string{"watched/**", "end.md"}})
	bob := hub.NewUser(t, "bob", access{Read: []string{"end.md"}})
	hub.Admin.Write(t, hubtest.Upsert("shared.md", hubtest.InSubgraph("team", "")), hubtest.Upsert("watched/moved.md", ""),
		hubtest.Upsert("watched/hidden.md", ""), hubtest.Upsert("watched/kept.md", ""), hubtest.Upsert("private/in.md", ""), hubtest.Upsert("private/gone.md", ""))
	start := hub.Admin.Head(t)
	readers := []struct {
		client *hubtest.Client
		filter vars
		want   string
		stream *hubtest.Stream
	}{
		{client: ada, want: "REMOVE shared.md, REMOVE watched/moved.md, REMOVE watched/hidden.md, CREATE watched/in.md, CREATE end.md"},
		{client: bob, want: "CREATE end.md"},
		{client: hub.Admin, filter: vars{"includePatterns": []string{"watched/**", "end.md"}},
			want: "REMOVE watched/moved.md, REMOVE watched/hidden.md, CREATE watched/in.md, CREATE end.md"},
	}
	const fields = hubtest.ChangeFields + " actor"
	for i, r := range readers {
		readers[i].stream = r.client.Listen(t, feed{Filter: r.filter, Fields: fields})
	}

	hub.Admin.Edit(t, hubtest.Hide("watched/kept.md"), hubtest.Move("absent.md", "b.md")).Refused(t, "NOT_FOUND")
	for _, edit := range []vars{
		hubtest.Upsert("shared.md", "now private"),
		hubtest.Move("watched/moved.md", "private/moved.md"),
		hubtest.Hide("watched/hidden.md"),
		hubtest.Hide("private/gone.md"),
		hubtest.Move("private/in.md", "watched/in.md"),
		hubtest.Upsert("end.md", ""),
	} {
		hub.Admin.Write(t, edit)
	}
	for _, r := range readers {
		for _, changes := range []hubtest.Changes{r.stream.Until(t, "end.md"), r.client.Drain(t, feed{Cursor: start, Filter: r.filter, Fields: fields}).Changes} {
			changes.Want(t, r.want)
			for _, change := range changes {
				if change.Event == "REMOVE" && change != (hubtest.Change{Event: "REMOVE", Path: change.Path}) {
					t.Errorf("a removal tells more than its path: %+v", change)
				}
			}
		}
	}
}

func TestReplayTellsNothingMoreOfANoteThatIsNowPrivate(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	ada := hub.NewUser(t, "ada", access{Subgraphs: []string{"team"}})
	hub.Admin.Put(t, "a.md", hubtest.InSubgraph("team", "one"))
	start := ada.Head(t)
	hub.Admin.Write(t, hubtest.Append("a.md", "two"), hubtest.Move("a.md", "b.md"), hubtest.Upsert("b.md", "private"))
	changes := ada.Drain(t, feed{Cursor: start}).Changes
	if len(changes) == 0 || changes[0].Path != "a.md" {
		t.Errorf("the reader keeps a.md: %s", changes)
	}
	for _, change := range changes {
		if change.Event != "REMOVE" {
			t.Errorf("the reader gets %+v", change)
		}
	}
}

func TestPageSizeChangesNothing(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	ada := hub.NewUser(t, "ada", access{Read: []string{"1/**", "2/**"}})
	start := ada.Head(t)
	var edits []vars
	var want []string
	for i := range 25 {
		path := fmt.Sprintf("%d/%d.md", i%3, i)
		if edits = append(edits, hubtest.Upsert(path, "")); i%3 != 0 {
			want = append(want, "CREATE "+path)
		}
	}
	hub.Admin.Write(t, edits...)
	for _, limit := range []int{1, 7, 16, 100} {
		for _, f := range []feed{{Cursor: start, Limit: limit}, {From: "BEGINNING", Limit: limit}} {
			ada.Drain(t, f).Changes.Want(t, strings.Join(want, ", "))
			if page := ada.Poll(t, f); len(page.Changes) > limit {
				t.Errorf("a page of %d has %d changes", limit, len(page.Changes))
			}
		}
	}
}

func TestAPageEndsAtItsByteLimit(t *testing.T) {
	t.Parallel()
	admin := hubtest.Start(t, "--max-page-bytes", "1000").Admin
	start := admin.Head(t)
	admin.Write(t, hubtest.Upsert("a.md", strings.Repeat("a", 5000)), hubtest.Upsert("b.md", ""), hubtest.Upsert("c.md", ""))
	// What counts is the note that is sent, which may have grown since its change.
	admin.Write(t, hubtest.Append("b.md", strings.Repeat("b", 5000)), hubtest.Append("c.md", strings.Repeat("c", 5000)))
	for _, f := range []feed{{Cursor: start}, {From: "BEGINNING"}} {
		for more := true; more; {
			page := admin.Poll(t, f)
			if len(page.Changes) > 1 {
				t.Fatalf("one page holds %s", page.Changes)
			}
			f.Cursor, more = page.NextCursor, page.HasMore
		}
	}
	var mirror hubtest.Mirror
	mirror.CatchUp(t, admin, 0)
	if hubtest.SameNotes(t, mirror.Notes, admin.Notes(t, nil)); len(mirror.Notes) != 3 {
		t.Errorf("the copy has %d notes", len(mirror.Notes))
	}
}

func TestLongPoll(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	ada := hub.NewUser(t, "ada", access{Read: []string{"ada/**"}})

	// What is out of view does not end the wait.
	answer := ada.Park(t, feed{Cursor: ada.Head(t)})
	hub.Admin.Put(t, "private.md", "")
	hub.NewUser(t, "bob", access{})
	hub.Admin.Put(t, "ada/a.md", "")
	page := hubtest.Value[hubtest.Page](t, answer())
	page.Changes.Want(t, "CREATE ada/a.md")

	// A wait that runs out still moves the cursor.
	passed := hub.Admin.Put(t, "private.md", "again").Cursor
	if page = ada.Poll(t, feed{Cursor: page.NextCursor, Wait: 1}); page.NextCursor != passed || len(page.Changes) > 0 || page.HasMore || page.Reset {
		t.Errorf("an idle poll got %+v, want the cursor %s", page, passed)
	}

	// A reset ends it, even with nothing to report.
	answer = ada.Park(t, feed{Cursor: page.NextCursor})
	hub.SetUserAccess(t, "ada", access{})
	if page = hubtest.Value[hubtest.Page](t, answer()); !page.Reset {
		t.Errorf("after a change of access: %+v", page)
	}
	if page = ada.Poll(t, feed{From: "BEGINNING", Wait: 55}); !page.Reset {
		t.Errorf("an empty snapshot: %+v", page)
	}
}

func TestNoWriteSlipsPastAReaderThatIsJustStarting(t *testing.T) {
	t.Parallel()
	admin := hubtest.Start(t).Admin
	for i := range 30 {
		path := fmt.Sprint(i, ".md")
		stream := admin.Listen(t, feed{})
		answers := together(t, 2, func(j int) (*hubtest.Response, error) {
			if j == i%2 {
				return admin.Try(feed{Cursor: stream.LastID, Wait: 55}.Query())
			}
			return admin.Try(hubtest.UpdateNotes, vars{"edits": []vars{hubtest.Upsert(path, "")}})
		})
		hubtest.Value[hubtest.Page](t, answers[i%2]).Changes.Want(t, "CREATE "+path)
		stream.Page(t).Changes.Want(t, "CREATE "+path)
		stream.Close()
	}
}
