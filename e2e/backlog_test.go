package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestAStalledReaderHoldsNobodyUpAndLosesNothing(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	const count = 10_500
	// The text makes the stalled reader's share larger than the buffers of its socket.
	filler := strings.Repeat("x", 1000)
	stalled := hub.Admin.Listen(t, feed{Fields: "event path note { a: content b: content }"})
	healthy := hub.Admin.Listen(t, feed{Fields: "event path"})
	start := stalled.LastID

	var edits []vars
	var want []string
	for i := range count {
		edits = append(edits, hubtest.Upsert(fmt.Sprint(i, ".md"), filler))
		want = append(want, fmt.Sprint("CREATE ", i, ".md"))
	}
	var got hubtest.Changes
	for batch := range slices.Chunk(edits, 500) {
		changes := hub.Admin.Write(t, batch...).Changes
		got = append(got, healthy.Until(t, changes[len(changes)-1].Path)...)
	}
	got.Want(t, strings.Join(want, ", "))

	// On a slow machine the hub has dropped the stalled reader by now, which then resumes.
	for got = nil; len(got) < count; {
		if event, err := stalled.Read(); err == nil {
			got = append(got, event.Page(t).Changes...)
		} else {
			stalled = hub.Admin.Subscribe(t, feed{Cursor: stalled.LastID, Fields: "event path"})
			got = append(got, stalled.Page(t).Changes...)
		}
	}
	got.Want(t, strings.Join(want, ", "))

	// After a restart only the database has the log.
	hub.Restart(t)
	hub.Admin.Drain(t, feed{Cursor: start, Limit: 1000, Fields: "event path"}).Changes.Want(t, strings.Join(want, ", "))
}
