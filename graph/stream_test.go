package graph

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

func onBothProtocols(t *testing.T, heartbeat time.Duration, test func(*testing.T, *rig)) {
	for name, http2 := range map[string]bool{"HTTP1": false, "HTTP2": true} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, heartbeat, http2)
			r.wake()
			test(t, r)
		})
	}
}

func TestDroppedStreamsLeaveNothingBehind(t *testing.T) {
	// With no heartbeat to fail, only the closed socket can end a stream.
	onBothProtocols(t, time.Hour, func(t *testing.T, r *rig) {
		baseline := runtime.NumGoroutine()
		var streams []*testStream
		for range 200 {
			streams = append(streams, r.subscribe(r.key, "", "path"))
		}
		if seated := r.Hub.Seated()[acl.APIKey]; seated != 200 {
			t.Fatalf("%d streams are counted", seated)
		}
		for _, stream := range streams {
			_ = stream.Close()
		}
		r.eventually("no stream is counted", func() bool { return r.Hub.Seated()[acl.APIKey] == 0 })
		r.eventually("the goroutines are gone", func() bool {
			r.server.Client().CloseIdleConnections()
			return runtime.NumGoroutine() <= baseline
		})
	})
}

func TestFramesStayWholeAmongHeartbeatsAndCloses(t *testing.T) {
	onBothProtocols(t, time.Millisecond, func(t *testing.T, r *rig) {
		const readers, writes = 50, 100
		random := rand.New(rand.NewPCG(3, 4))
		var reading sync.WaitGroup
		for i := range 2 * readers {
			stream, wanted := r.subscribe(r.key, "", "path note { fields content }"), writes
			if i >= readers {
				wanted = random.IntN(writes)
			}
			reading.Go(func() {
				defer stream.Close()
				if err := stream.expect("n", wanted); err != nil {
					t.Error(err)
				}
			})
		}
		for i := range writes {
			edit := note.Edit{Upsert: &note.UpsertEdit{Path: fmt.Sprintf("n%d.md", i), Content: "---\na: [1]\n---\n\r\ndata: x\n\nevent: complete\n"}}
			must(r.Hub.Update(t.Context(), r.admin, []note.Edit{edit}, ""))
		}
		reading.Wait()
		r.eventually("no stream is counted", func() bool { return r.Hub.Seated()[acl.APIKey] == 0 })
	})
}

// expectRetry reads an error that says to come back, with no id before it and no complete after.
func expectRetry(t *testing.T, stream *testStream) {
	t.Helper()
	event := must(stream.next())
	if len(event.Errors) == 0 || event.Errors[0].Extensions["code"] != "UNAVAILABLE" || event.Errors[0].Extensions["retryable"] != true || event.id != "" {
		t.Fatalf("got %+v, want a retryable error without an id", event)
	}
	if event, err := stream.next(); !errors.Is(err, io.EOF) {
		t.Fatalf("after the error came %+v, %v", event, err)
	}
}

func TestAStoreFailureInMidStreamIsRetryableAndLosesNothing(t *testing.T) {
	r := newRig(t, time.Hour, false)
	stream := r.subscribe(r.key, "", "path note { content }")
	cursor := must(stream.next()).id
	r.write("n", 200, "text")
	r.tamper("ALTER TABLE versions RENAME TO broken")
	r.wake()
	expectRetry(t, stream)

	r.tamper("ALTER TABLE broken RENAME TO versions")
	if err := r.subscribe(r.key, cursor, "path note { content }").expect("n", 200); err != nil {
		t.Fatal(err)
	}
}

func TestAFailedAccessCheckStopsOnlyItsReader(t *testing.T) {
	r := newRig(t, time.Hour, false)
	streams := make([]*testStream, 500)
	var token, cursor string
	for i := range streams {
		token = r.user(fmt.Sprint("u", i), "shared/**", fmt.Sprintf("own/%d/**", i))
		streams[i] = r.subscribe(token, "", "path note { content }")
		cursor = must(streams[i].next()).id
	}
	r.tamper("UPDATE principals SET rules = '!' || rules WHERE name = 'u499'")
	if err := r.db.Write(t.Context(), func(tx *store.Tx) error { _, err := tx.Touch("user:u499"); return err }); err != nil {
		t.Fatal(err)
	}
	r.write("shared/", 1, "text")
	before := r.db.Statements()
	r.wake()
	expectRetry(t, streams[499])
	for _, stream := range streams[:499] {
		if err := stream.expect("shared/", 1); err != nil {
			t.Fatal(err)
		}
	}
	if statements := r.db.Statements() - before; statements > 5 {
		t.Errorf("one write to 500 subscribers took %d statements", statements)
	}
	r.tamper("UPDATE principals SET rules = substr(rules, 2) WHERE name = 'u499'")
	if err := r.subscribe(token, cursor, "path").expect("shared/", 1); err != nil {
		t.Fatal(err)
	}
}

func TestAPageIsRenderedOnceForReadersWithDifferentAccess(t *testing.T) {
	r := newRig(t, time.Hour, false)
	var streams []*testStream
	for i := range 20 {
		streams = append(streams, r.subscribe(r.user(fmt.Sprint("u", i), "shared/**", fmt.Sprintf("own/%d/**", i)), "", "path note { content }"))
	}
	// So many texts are not cached, so each rendering shows as statements.
	r.write("shared/", 320, "text")
	before := r.db.Statements()
	r.wake()
	for _, stream := range streams {
		if err := stream.expect("shared/", 320); err != nil {
			t.Fatal(err)
		}
	}
	if statements := r.db.Statements() - before; statements == 0 || statements > 10 {
		t.Errorf("20 subscribers took %d statements, want those of one", statements)
	}
}

func TestBytesThatDependOnTheReaderAreNotShared(t *testing.T) {
	r := newRig(t, time.Hour, false)
	must(r.Auth.SetPublicAccess(t.Context(), r.admin, acl.Rules{Read: []string{"**"}}))
	const selection = "path ... on Change { actor }"
	streams := map[bool]*testStream{true: r.subscribe(r.user("ada"), "", selection), false: r.subscribe("", "", selection)}
	r.write("n", 1, "text")
	r.wake()
	for signedIn, stream := range streams {
		must(stream.next())
		if actor := must(stream.next()).Data.NoteChanges.Changes[0].Actor; (actor != nil) != signedIn {
			t.Errorf("signed in: %v, actor: %v", signedIn, actor)
		}
	}
}

func TestAStalledReaderHoldsUpNobodyAndLosesNothing(t *testing.T) {
	r := newRig(t, time.Hour, false)
	r.wake()
	// Aliases make each page far larger than a socket's buffers.
	const notes, selection = 2500, "path note { content a: content b: content c: content }"
	stalled, healthy := r.subscribe(r.key, "", selection), r.subscribe(r.key, "", "path")
	r.write("n", notes, strings.Repeat("x", 1024))
	if err := healthy.expect("n", notes); err != nil {
		t.Fatal(err)
	}
	if err := stalled.expect("n", notes); err != nil {
		t.Fatal(err)
	}
}

func TestAStreamWithALargeQueryCountsAsSeveral(t *testing.T) {
	r := newRig(t, time.Hour, false)
	stream := r.subscribe(r.key, "", "path"+strings.Repeat(" ", 3*queryBytesPerSeat))
	if seated := r.Hub.Seated()[acl.APIKey]; seated != 4 {
		t.Errorf("it counts as %d", seated)
	}
	_ = stream.Close()
	r.eventually("no stream is counted", func() bool { return r.Hub.Seated()[acl.APIKey] == 0 })
}
