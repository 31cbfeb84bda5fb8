package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestNothingIsLostWhenEitherHubIsKilled(t *testing.T) {
	t.Parallel()
	p := newPair(t, everything)
	stream := p.lab.listen(t, feed{})
	p.b.Admin.Put(t, "1.md", "")
	stream.Until(t, "1.md").Want(t, "CREATE 1.md")

	p.b.Kill()
	p.lab.ask(t, feed{}).Refused(t, "KB_UNAVAILABLE", `"lab"`)
	refusal(t, p.lab.subscribe(t, feed{Cursor: stream.LastID})).Refused(t, "KB_UNAVAILABLE")
	p.b.WhileAway(t, func(admin *hubtest.Client) { admin.Write(t, hubtest.Upsert("2.md", ""), hubtest.Hide("1.md")) })
	p.b.Admin.Put(t, "3.md", "")
	stream.Until(t, "3.md").Want(t, "CREATE 2.md, REMOVE 1.md, CREATE 3.md")

	p.a.Kill()
	p.b.Admin.Write(t, hubtest.Move("2.md", "4.md"))
	p.a.Restart(t)
	resumed := kbReader{p.a.Admin.With("Last-Event-ID", stream.LastID)}.subscribe(t, feed{})
	p.b.Admin.Put(t, "5.md", "")
	resumed.Until(t, "5.md").Want(t, "MOVE 2.md>4.md, CREATE 5.md")

	p.awaitParked(t, 1)
	if p.a.Stop(t) != 0 || strings.Contains(fmt.Sprint(resumed.Rest(t)), "complete") {
		t.Errorf("the hub did not stop cleanly under a parked poll:\n%s\n%s", p.a.Stderr.String(), resumed.Transcript())
	}
}

func TestAnOutageNeverEndsASnapshotEarly(t *testing.T) {
	t.Parallel()
	p := newPair(t, everything, "--max-page-rows", "2")
	p.b.Admin.Write(t, numbered("n", 0, 9)...)
	want := p.b.Admin.Notes(t, nil)
	// Every call that goes on from a cursor fails for a while, the parked poll too.
	var failures atomic.Int64
	p.tap.set(func(w http.ResponseWriter, r *http.Request, body []byte, forward http.Handler) {
		if bytes.Contains(body, []byte(`"cursor":`)) && failures.Add(1) <= 6 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		forward.ServeHTTP(w, r)
	})
	var mirror hubtest.Mirror
	stream := p.lab.subscribe(t, mirror.Feed())
	for more := true; more; {
		page := stream.Page(t)
		mirror.Apply(page)
		more = page.HasMore
	}
	if hubtest.SameNotes(t, mirror.Notes, want); failures.Load() <= 6 || mirror.Resets != 1 {
		t.Errorf("%d calls met the outage, and the snapshot began %d times", failures.Load(), mirror.Resets)
	}
}

func TestAKbsGrantBackfillsAndItsRevocationRetracts(t *testing.T) {
	t.Parallel()
	p := newPair(t, access{Read: []string{"a/**"}}, "--max-page-rows", "3")
	p.b.Admin.Write(t, slices.Concat(numbered("a", 0, 7), numbered("b", 0, 7), numbered("secret", 0, 2))...)
	p.b.Admin.Put(t, "b/both.md", hubtest.InSubgraph("partners", ""))
	in := func(globs ...string) map[string]string { return p.b.Admin.Notes(t, vars{"includePatterns": globs}) }
	var polled, streamed hubtest.Mirror
	p.lab.catchUp(t, &polled)
	stream := p.lab.subscribe(t, streamed.Feed())
	streamUntil(t, stream, &streamed, in("a/*"))

	for _, change := range []struct {
		grant access
		want  map[string]string
	}{
		{access{Read: []string{"a/**", "b/**"}}, in("a/*", "b/*")},
		{access{Read: []string{"a/**"}, Subgraphs: []string{"partners"}}, in("a/*", "b/both.md")},
		{access{}, map[string]string{}},
	} {
		answer := p.lab.park(t, polled.Feed())
		p.awaitParked(t, 1)
		p.b.SetPeerAccess(t, "home", change.grant)
		page := hubtest.Value[hubtest.Page](t, answer())
		if polled.Apply(page); !page.Reset {
			t.Fatalf("the parked poll got %+v", page)
		}
		p.lab.catchUp(t, &polled)
		hubtest.SameNotes(t, polled.Notes, change.want)
		streamUntil(t, stream, &streamed, change.want)
	}

	// A revocation in the middle of a backfill.
	p.b.SetPeerAccess(t, "home", access{Read: []string{"a/**", "b/**"}})
	polled.Apply(p.lab.poll(t, polled.Feed()))
	p.b.SetPeerAccess(t, "home", access{Read: []string{"b/**"}})
	p.lab.catchUp(t, &polled)
	hubtest.SameNotes(t, polled.Notes, in("b/*"))
	if streamUntil(t, stream, &streamed, in("b/*")); strings.Contains(stream.Transcript(), "secret") {
		t.Errorf("the stream told of a note that was never granted:\n%s", stream.Transcript())
	}
}

func TestAKbThatWasRestoredResetsItsReaders(t *testing.T) {
	t.Parallel()
	p := newPair(t, everything)
	p.b.Admin.Write(t, numbered("kept", 0, 10)...)
	restore := p.b.Backup(t)
	p.b.Admin.Write(t, numbered("lost", 0, 5)...)
	var polled, streamed hubtest.Mirror
	p.lab.catchUp(t, &polled)
	events, stream := p.lab.listen(t, feed{}), p.lab.subscribe(t, streamed.Feed())
	streamUntil(t, stream, &streamed, p.b.Admin.Notes(t, nil))

	restore()
	// The log grows past the place that the readers hold.
	p.b.Admin.Write(t, numbered("new", 0, 10)...)
	want := p.b.Admin.Notes(t, nil)
	p.lab.catchUp(t, &polled)
	hubtest.SameNotes(t, polled.Notes, want)
	streamUntil(t, stream, &streamed, want)
	if page := events.Page(t); !page.Reset || len(want) != 20 {
		t.Errorf("a reader of events got %+v, and the kb holds %d notes", page, len(want))
	}
}

// goroutinesIn counts a hub's goroutines whose stack mentions a text.
func goroutinesIn(t *testing.T, hub *hubtest.Hub, mention string) (count int) {
	t.Helper()
	dump := hubtest.Fetch(t, http.MethodGet, hub.URL+"/debug/pprof/goroutine?debug=2", "X-API-Key", hub.Key)
	if dump.Status != http.StatusOK {
		t.Fatal(dump)
	}
	for stack := range strings.SplitSeq(dump.Body, "\n\n") {
		if strings.Contains(stack, mention) {
			count++
		}
	}
	return count
}

func TestAThousandSubscribersParkOnePoll(t *testing.T) {
	t.Parallel()
	p := newPair(t, access{Read: []string{"open/**"}})
	p.a.Flags = nil // A thousand heartbeats every 50 ms would be the test's whole load.
	p.a.Restart(t)
	// Some resume from cursors of their own, between rows that the peer cannot see.
	streams := make([]*hubtest.Stream, 1000)
	for i := range streams {
		f := feed{Fields: "event path"}
		if i%100 == 50 {
			f.Cursor = p.b.Admin.Put(t, fmt.Sprint("closed/", i, ".md"), "").Cursor
		}
		streams[i] = p.lab.listen(t, f)
	}
	p.awaitParked(t, 1)
	write := func(path string) (calls int64) {
		before := p.tap.calls.Load()
		p.b.Admin.Put(t, path, "")
		for _, stream := range streams {
			stream.Until(t, path).Want(t, "CREATE "+path)
		}
		p.awaitParked(t, 1)
		return p.tap.calls.Load() - before
	}
	if calls := write("open/first.md"); calls > 100 {
		t.Errorf("the first change cost %d calls", calls)
	}
	// By now all stand at one cursor. On a busy machine some may still be too late for the shared page.
	attempt := 0
	hubtest.Eventually(t, "a change costs only the next parked poll", func() bool {
		attempt++
		return write(fmt.Sprint("open/", attempt, ".md")) == 1
	})

	for _, stream := range streams {
		stream.Close()
	}
	p.awaitParked(t, 0)
	hubtest.Eventually(t, "only the kbs' own loop is left", func() bool { return goroutinesIn(t, p.a, "notewire/federation.") == 1 })
	hubtest.Eventually(t, "the streams' goroutines are gone", func() bool { return goroutinesIn(t, p.a, "notewire/internal/sse.") == 0 })
}

func TestManyFiltersParkABoundedNumberOfPolls(t *testing.T) {
	t.Parallel()
	p := newPair(t, everything)
	var streams []*hubtest.Stream
	var edits []vars
	for i := range 110 {
		path := fmt.Sprint(i, ".md")
		streams = append(streams, p.lab.listen(t, feed{Filter: vars{"includePatterns": []string{path}}}))
		edits = append(edits, hubtest.Upsert(path, path))
	}
	p.awaitParked(t, 101)
	p.b.Admin.Write(t, edits...)
	for i, stream := range streams {
		path := fmt.Sprint(i, ".md")
		changes := stream.Until(t, path)
		if changes.Want(t, "CREATE "+path); changes[0].Note.Content != path {
			t.Errorf("%s came as %+v", path, changes[0].Note)
		}
	}
}

func TestAKbWithShortPollsCanBeFollowed(t *testing.T) {
	t.Parallel()
	p := newPair(t, everything, "--max-wait-seconds", "2")
	stream := p.lab.listen(t, feed{})
	hubtest.Eventually(t, "the hub has tried shorter polls", func() bool { return p.tap.calls.Load() >= 7 })
	p.b.Admin.Put(t, "a.md", "")
	stream.Until(t, "a.md").Want(t, "CREATE a.md")
}
