package e2e

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestAnEventSourceNeedsOnlyAURLAndItsCookie(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	browser := hub.SignIn(t, "admin").ByGET()
	stream := browser.Listen(t, feed{Fields: "path note { fields content }"})
	if header := stream.Response.Header; !strings.Contains(header.Get("Cache-Control"), "no-store") || header.Get("X-Accel-Buffering") != "no" {
		t.Errorf("a proxy may cache or buffer: %v", header)
	}
	const content = "---\nlist: [1, 2]\n---\none\r\n\nevent: complete\ndata:\n\n\u2028"
	hub.Admin.Put(t, "a.md", content)
	if got := stream.Until(t, "a.md")[0].Note.Content; got != content {
		t.Errorf("got %q", got)
	}

	events := browser.Open(t, `{ viewer { name } }`, nil).Rest(t)
	if len(events) != 2 || events[0].Name != "next" || !strings.Contains(events[0].Body, "admin") || events[1].Name != "complete" {
		t.Errorf("a query over SSE gives %v", events)
	}

	const mutation = `mutation { updateNotes(edits: [{hide: {path: "a.md"}}]) { cursor } }`
	for _, answer := range []*hubtest.Response{browser.Do(t, mutation, nil), refusal(t, browser.Open(t, mutation, nil))} {
		if len(answer.Errors) == 0 || hub.Admin.Note(t, "a.md") == nil {
			t.Errorf("a mutation by GET gives %s", answer)
		}
	}
	if answer := refusal(t, browser.Open(t, `subscription { nonsense }`, nil)); answer.Code() == "" {
		t.Errorf("an invalid subscription gives %s", answer)
	}
	if header := browser.Ask(t, feed{}).OK(t).Header; !strings.Contains(header.Get("Cache-Control"), "no-store") {
		t.Errorf("a poll may be cached: %v", header)
	}
}

func TestLastEventIDOverridesTheCursorInTheURL(t *testing.T) {
	t.Parallel()
	writer := hubtest.Start(t).Admin
	admin := writer.ByGET()
	inURL := feed{Cursor: admin.Head(t)}

	first := admin.Listen(t, inURL)
	first.Close()
	writer.Put(t, "a.md", "")
	second := admin.With("Last-Event-ID", first.LastID).Subscribe(t, inURL)
	second.Until(t, "a.md").Want(t, "CREATE a.md")
	second.Close()
	writer.Put(t, "b.md", "")
	admin.With("Last-Event-ID", second.LastID).Subscribe(t, inURL).Until(t, "b.md").Want(t, "CREATE b.md")
}

func TestTheIDIsTheCursorWhateverIsSelected(t *testing.T) {
	t.Parallel()
	admin := hubtest.Start(t).Admin
	stream := admin.Open(t, `subscription { page: noteChanges { changes { path } } }`, nil)
	stream.Next(t)
	cursor := admin.Put(t, "a.md", "").Cursor
	if event := stream.Next(t); event.ID != cursor || string(event.Data["page"]) != `{"changes":[{"path":"a.md"}]}` {
		t.Errorf("got the id %q, want %q, with %s", event.ID, cursor, event.Response)
	}
}

func TestNoEventShowsTextOlderThanItself(t *testing.T) {
	t.Parallel()
	admin := hubtest.Start(t, "--max-page-rows", "1").Admin
	stream := admin.Listen(t, feed{})
	for i := range 3 {
		content := fmt.Sprint("version ", i)
		admin.Put(t, "a.md", content)
		change := stream.Until(t, "a.md")[0]
		if change.Note.Content != content || change.Hash != hashOf(content) || change.Note.VersionID != change.VersionID {
			t.Errorf("for %q got %+v with %+v", content, change, change.Note)
		}
	}
	// A reader that comes later gets the same page, but the note as it is then.
	start := admin.Head(t)
	admin.Write(t, hubtest.Upsert("a.md", "older"), hubtest.Upsert("b.md", ""))
	admin.Subscribe(t, feed{Cursor: start}).Until(t, "a.md")
	admin.Put(t, "a.md", "newer")
	if change := admin.Subscribe(t, feed{Cursor: start}).Until(t, "a.md")[0]; change.Hash != hashOf("older") || change.Note.Content != "newer" {
		t.Errorf("got %+v with %+v", change, change.Note)
	}
}

func TestHeartbeatsCarryTheCursorPastWhatIsOutOfView(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t, "--heartbeat", "20ms")
	stream := hub.NewUser(t, "ada", access{Read: []string{"ada/**"}}).Listen(t, feed{})
	for i := range 3 {
		cursor := hub.Admin.Put(t, "private.md", strconv.Itoa(i)).Cursor
		if page := stream.Page(t); page.NextCursor != cursor || len(page.Changes) > 0 {
			t.Fatalf("got %+v, want an empty page at %s", page, cursor)
		}
		stream.AwaitComment(t)
	}
}

func TestThePageThatEndsASnapshotIsSentEvenIfEmpty(t *testing.T) {
	t.Parallel()
	admin := hubtest.Start(t, "--max-page-rows", "5", "--heartbeat", "1h").Admin
	admin.Write(t, append(numbered("in", 0, 5), numbered("out", 0, 40)...)...)
	mirror := hubtest.Mirror{Filter: vars{"excludePatterns": []string{"out/**"}}}
	stream := admin.Subscribe(t, mirror.Feed())
	for more := true; more; {
		page := stream.Page(t)
		mirror.Apply(page)
		more = page.HasMore
	}
	if len(mirror.Notes) != 5 || mirror.Resets != 1 {
		t.Errorf("got %+v", mirror)
	}
}

func TestShutdownEndsStreamsWithoutCompletingThem(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	stream := hub.Admin.Listen(t, feed{})
	if status := hub.Stop(t); status != 0 {
		t.Errorf("the exit status is %d", status)
	}
	if events := stream.Rest(t); len(events) > 0 {
		t.Errorf("clients would not reconnect after:\n%s", stream.Transcript())
	}
	hub.Restart(t)
	if status := hubtest.Fetch(t, http.MethodGet, hub.URL+"/healthz").Status; status != http.StatusOK {
		t.Errorf("/healthz answers %d", status)
	}
	hub.Admin.Put(t, "a.md", "")
	hub.Admin.With("Last-Event-ID", stream.LastID).Subscribe(t, feed{}).Until(t, "a.md").Want(t, "CREATE a.md")
}
