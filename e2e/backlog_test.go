package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// The parts share one long log, which takes most of the time to write.
func TestALongBacklog(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	ada := hub.NewUser(t, "ada", access{Read: []string{"**/end.md"}})
	brief := feed{Cursor: hub.Admin.Head(t), Fields: "event path"}
	healthy := hub.Admin.Listen(t, brief)
	// The text makes the stalled reader's share larger than the buffers of its socket.
	stalled := hub.Admin.Listen(t, feed{Fields: "event path note { a: content b: content }"})

	// More rows than one call scans.
	const count = 10_500
	var edits []vars
	for i := range count - 1 {
		edits = append(edits, hubtest.Upsert(fmt.Sprint(i, ".md"), strings.Repeat("x", 1000)))
	}
	var written, live hubtest.Changes
	for batch := range slices.Chunk(append(edits, hubtest.Upsert("end.md", "")), 500) {
		written = append(written, hub.Admin.Write(t, batch...).Changes...)
		live = append(live, healthy.Until(t, written[len(written)-1].Path)...)
	}
	if live.Want(t, written.String()); len(live) != count {
		t.Fatalf("%d changes arrived", len(live))
	}

	t.Run("a stalled reader loses nothing", func(t *testing.T) {
		var got hubtest.Changes
		for len(got) < count {
			if event, err := stalled.Read(); err == nil {
				got = append(got, event.Page(t).Changes...)
			} else {
				// On a slow machine the hub has dropped it by now.
				stalled = hub.Admin.With("Last-Event-ID", stalled.LastID).Subscribe(t, brief)
				got = append(got, stalled.Page(t).Changes...)
			}
		}
		got.Want(t, written.String())
	})

	hub.Restart(t)
	t.Run("the database replays all of it", func(t *testing.T) {
		hub.Admin.Drain(t, brief).Changes.Want(t, written.String())
	})

	t.Run("a reader of almost none of it gets checkpoints", func(t *testing.T) {
		for _, f := range []feed{brief, {From: "BEGINNING"}} {
			stream := ada.Subscribe(t, f)
			f.Wait = 55
			for _, first := range []hubtest.Page{ada.Poll(t, f), stream.Page(t)} {
				if len(first.Changes) > 0 || !first.HasMore || first.NextCursor == f.Cursor {
					t.Fatalf("want an empty page that advances and says hasMore, got %+v", first)
				}
				ada.Drain(t, feed{Cursor: first.NextCursor, From: f.From}).Changes.Want(t, "CREATE end.md")
			}
			stream.Until(t, "end.md").Want(t, "CREATE end.md")
		}
	})
}
