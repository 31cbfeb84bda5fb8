//go:build soak

// Package soak runs real hubs under steady load and kills. Run it with make soak.
package soak

import (
	"context"
	"flag"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/notewire/notewire/e2e/hubtest"
)

var length = flag.Duration("soak", 3*time.Minute, "how long the load lasts")

// The bounded caches rise and fall by less than this.
const (
	heapSlack      = 12 << 20
	goroutineSlack = 10
)

type vars = hubtest.Vars

func TestMain(m *testing.M) { hubtest.Main(m) }

// every calls step at an interval until ctx ends.
func every(ctx context.Context, interval time.Duration, step func(n int)) {
	for n := 0; ctx.Err() == nil; n++ {
		step(n)
		pause(ctx, interval)
	}
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}

// TestSoak kills processes for the first third of the run. It then leaves the
// hubs alone, since a restart would hide a leak.
func TestSoak(t *testing.T) {
	provider, consumer := hubtest.Start(t, "--keep", "1m"), hubtest.Start(t)
	all := hubtest.Access{Read: []string{"**"}}
	consumer.Admin.Do(t, `mutation($invite: String!) { addKb(name: "far", invite: $invite) { name } }`,
		vars{"invite": provider.InvitePeer(t, "near", all).Invite}).OK(t)
	ada := provider.NewUser(t, "ada", all)
	followers := []*follower{
		{name: "a peer's polls", client: provider.InvitePeer(t, "lab", all).Client(), polls: true},
		{name: "a stream through a kb", client: consumer.Admin, kb: "far"},
		{name: "a stalled stream", client: ada, stall: 35 * time.Second},
		{name: "a stream that keeps reconnecting", client: ada, stay: 100 * time.Millisecond},
		{name: "a stream through a kb that keeps reconnecting", client: consumer.Admin, kb: "far", stay: 300 * time.Millisecond},
	}
	for range 8 {
		followers = append(followers, &follower{name: "a stream", client: ada})
	}
	tickets, folder := watchTickets(t, provider), syncFolder(t, provider)

	var running, writing sync.WaitGroup
	alive, finish := context.WithCancel(t.Context())
	load, endLoad := context.WithCancel(alive)
	defer func() {
		endLoad()
		finish()
		writing.Wait()
		running.Wait()
	}()
	for _, f := range followers {
		running.Go(func() { f.run(alive, load, t) })
		hubtest.Eventually(t, f.name+" has begun", f.begun)
	}
	writers := make([]*writer, 4)
	for i := range writers {
		writers[i] = newWriter(i, provider.Admin)
		writing.Go(func() { every(load, 20*time.Millisecond, func(n int) { writers[i].write(alive, t, n) }) })
	}
	writing.Go(func() { every(load, 500*time.Millisecond, func(n int) { tickets.file(alive, t, n) }) })
	writing.Go(func() { every(load, 500*time.Millisecond, func(n int) { folder.edit(t, n) }) })

	kills := 0
	for end := time.Now().Add(*length / 3); time.Now().Before(end) || kills < 3; kills++ {
		time.Sleep(time.Second + rand.N(min(4*time.Second, *length/20)))
		if hub := []*hubtest.Hub{provider, consumer, nil}[kills%3]; hub == nil {
			folder.restart(t)
		} else {
			hub.Kill()
			hub.Restart(t)
		}
	}
	t.Logf("%d kills", kills)
	fillCaches(t, provider)
	checkFlat(t, map[string]*hubtest.Hub{"provider": provider, "consumer": consumer})
	endLoad()
	writing.Wait()

	want, calls := folder.written, map[string]int{}
	maps.Copy(want, tickets.written)
	for _, w := range writers {
		maps.Copy(want, w.notes)
		calls[w.counter] = w.calls
	}
	hubtest.Eventually(t, "the folder and the hub have every write", func() bool {
		return maps.Equal(folder.files(), want) && maps.Equal(provider.Admin.Notes(t, nil), want)
	})
	for _, f := range followers {
		hubtest.Eventually(t, f.name+" has every write", func() bool { return f.holds(want, calls) })
	}
	hubtest.Eventually(t, "the webhook has heard of every ticket", tickets.delivered)
	samples := provider.Metrics(t)
	t.Logf("nothing lost of the calls %v, %d tickets and the folder's edits; the log holds rows %.0f to %.0f",
		calls, len(tickets.written), samples["notewire_log_oldest"], samples["notewire_log_head"])

	finish()
	running.Wait()
	folder.process.Stop(t)
	for _, hub := range []*hubtest.Hub{consumer, provider} {
		for _, class := range []string{"API_KEY", "USER", "PEER"} {
			hub.AwaitMetric(t, `notewire_streams{class="`+class+`"}`, 0)
		}
		if log := hub.Stderr.String(); strings.Contains(log, "level=ERROR") {
			t.Errorf("a hub logged: %s", log)
		}
	}
}

// fillCaches fills the log's tail and the cache of texts, which would otherwise
// pass for a leak. Nobody is left with any of these notes.
func fillCaches(t *testing.T, hub *hubtest.Hub) {
	path := strings.Repeat("long/", 150) + "filler.txt"
	for round := range 12 {
		var edits []vars
		for n := range 999 {
			edits = append(edits, hubtest.Upsert(path, strings.Repeat("x", 2000+round+n%2)))
		}
		hub.Admin.Do(t, `mutation($edits: [NoteEdit!]!) { updateNotes(edits: $edits) { cursor } }`, vars{"edits": append(edits, hubtest.Hide(path))}).OK(t)
	}
}

// checkFlat samples hubs for two thirds of the run, and compares the low points
// of the last samples with those of the middle ones.
func checkFlat(t *testing.T, hubs map[string]*hubtest.Hub) {
	const samples, window = 24, 6
	heap, goroutines := map[string][]int{}, map[string][]int{}
	for range samples {
		time.Sleep(*length * 2 / 3 / samples)
		for name, hub := range hubs {
			hubtest.Fetch(t, http.MethodGet, hub.URL+"/debug/pprof/heap?gc=1", "Authorization", "Bearer "+hub.Key)
			now := hub.Metrics(t)
			heap[name] = append(heap[name], int(now["go_memstats_heap_alloc_bytes"])>>10)
			goroutines[name] = append(goroutines[name], int(now["go_goroutines"]))
		}
	}
	growth := func(values []int) int {
		return slices.Min(values[samples-window:]) - slices.Min(values[window:2*window])
	}
	for name := range hubs {
		t.Logf("%s: heap in KiB %v, goroutines %v", name, heap[name], goroutines[name])
		if kib, count := growth(heap[name]), growth(goroutines[name]); kib > heapSlack>>10 || count > goroutineSlack {
			t.Errorf("the %s grew by %d KiB and %d goroutines", name, kib, count)
		}
	}
}
