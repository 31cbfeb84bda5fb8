package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestKillDuringWritesLosesNothingAcknowledged(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	const writers = 8
	// Each call makes a note and appends to a log, so half a call or a second one would show.
	call := func(writer, n int) vars {
		return vars{"key": fmt.Sprint(writer, "-", n), "edits": []vars{
			hubtest.Upsert(fmt.Sprintf("%d/%d.md", writer, n), ""),
			hubtest.Append(fmt.Sprintf("%d/log.md", writer), fmt.Sprint(n, " ")),
		}}
	}
	var acknowledged [writers]int
	var streamed hubtest.Changes
	start := hub.Admin.Head(t)
	brief := feed{Cursor: start, Fields: "event path"}
	stream := hub.Admin.Listen(t, brief)

	for range 3 {
		var running sync.WaitGroup
		var total atomic.Int64
		for writer := range writers {
			running.Go(func() {
				for {
					response, err := hub.Admin.Try(hubtest.UpdateNotes, call(writer, acknowledged[writer]))
					if err != nil {
						return
					}
					if response.Data == nil || len(response.Errors) > 0 {
						t.Errorf("a write failed: %s", response)
						return
					}
					acknowledged[writer]++
					total.Add(1)
				}
			})
		}
		hubtest.Eventually(t, "writes are under way", func() bool { return total.Load() >= 40 || t.Failed() })
		hub.Kill()
		running.Wait()
		for _, event := range stream.Rest(t) {
			streamed = append(streamed, event.Page(t).Changes...)
		}
		hub.Restart(t)

		notes := hub.Admin.Notes(t, nil)
		for writer, count := range acknowledged {
			// The call that was cut off is wholly there or wholly absent. The next round sends it again.
			if _, landed := notes[fmt.Sprintf("%d/%d.md", writer, count)]; landed {
				count++
			}
			var want strings.Builder
			for n := range count {
				fmt.Fprint(&want, n, " ")
				if _, there := notes[fmt.Sprintf("%d/%d.md", writer, n)]; !there {
					t.Fatalf("write %d of writer %d is lost", n, writer)
				}
			}
			if got := notes[fmt.Sprintf("%d/log.md", writer)]; got != want.String() {
				t.Fatalf("writer %d has the log %q, want %q", writer, got, want.String())
			}
		}
		stream = hub.Admin.With("Last-Event-ID", stream.LastID).Subscribe(t, brief)
	}
	hub.Admin.Put(t, "end.md", "")
	streamed = append(streamed, stream.Until(t, "end.md")...)
	streamed.Want(t, hub.Admin.Drain(t, brief).Changes.String())
	if notes := len(hub.Admin.Notes(t, nil)); len(streamed) < 240 || strings.Count(streamed.String(), "CREATE") != notes {
		t.Errorf("%d changes were streamed for %d notes", len(streamed), notes)
	}
}

func TestOneServerHoldsADataFolder(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	second := hubtest.Run(t, hubtest.Command(t, "serve", "--data", hub.Data, "--listen", "127.0.0.1:0"))
	if second.Status == 0 || !strings.Contains(second.Stderr, "already running") || !strings.Contains(second.Stderr, "--data") {
		t.Errorf("a second server: %+v", second)
	}
	hub.Admin.Put(t, "a.md", "")
	if got := hub.Run(t, "ls"); !strings.Contains(got, "a.md") {
		t.Errorf("the first server lists %q", got)
	}

	hub.Restart(t)
	keyFile := filepath.Join(hub.Data, "admin.key")
	info, statErr := os.Stat(keyFile)
	key, readErr := os.ReadFile(keyFile)
	if err := errors.Join(statErr, readErr); err != nil || info.Mode().Perm() != 0o600 || strings.TrimSpace(string(key)) != hub.Key {
		t.Errorf("after a restart the key is another, or not private: %v, %v", info, err)
	}
}
