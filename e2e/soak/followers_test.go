//go:build soak

package soak

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/note"
)

const selection = "{ nextCursor hasMore reset changes { event path previousPath hash note { content } } }"

// follower keeps a copy, and checks that each writer's calls arrive once and in order.
type follower struct {
	name   string
	client *hubtest.Client
	kb     string
	polls  bool
	// stay is how long a connection is kept, and stall how long it then goes unread.
	stay, stall time.Duration

	mu     sync.Mutex
	mirror hubtest.Mirror
	calls  map[string]int
}

// run follows until alive ends. It stalls only under load.
func (f *follower) run(alive, load context.Context, t *testing.T) {
	f.calls = map[string]int{}
	every(alive, 20*time.Millisecond, func(int) {
		ctx, cancel := context.WithCancel(alive)
		defer cancel()
		query, client := `query($cursor: String) { page: changesSince(cursor: $cursor, from: BEGINNING, waitSeconds: 5) `+selection+"}", f.client
		if !f.polls {
			query = `subscription($cursor: String, $kb: String) { page: noteChanges(cursor: $cursor, from: BEGINNING, kb: $kb) ` + selection + "}"
			client = client.With("Accept", "text/event-stream")
		}
		answer, err := http.DefaultClient.Do(client.Request(ctx, query, vars{"cursor": f.mirror.Cursor, "kb": f.kb}))
		if err != nil {
			return
		}
		defer answer.Body.Close()
		lines := bufio.NewScanner(answer.Body)
		lines.Buffer(nil, 64<<20)
		for leaveAt := time.Now().Add(cmp.Or(f.stay, time.Hour)); lines.Scan(); {
			// Only a whole page parses.
			var result struct{ Data struct{ Page *hubtest.Page } }
			if json.Unmarshal([]byte(strings.TrimPrefix(lines.Text(), "data:")), &result) != nil || result.Data.Page == nil {
				continue
			}
			if f.take(t, *result.Data.Page); time.Now().After(leaveAt) {
				return
			}
			if f.stall > 0 && load.Err() == nil {
				pause(load, f.stall)
				return
			}
		}
	})
}

func (f *follower) take(t *testing.T, page hubtest.Page) {
	f.mu.Lock()
	defer f.mu.Unlock()
	// Whoever stalls may fall behind pruning, and is held only to the copy.
	if f.mirror.Apply(page); f.stall > 0 {
		return
	}
	if page.Reset && f.mirror.Resets == 2 {
		t.Errorf("%s was reset", f.name)
	}
	for _, change := range page.Changes {
		if !strings.HasSuffix(change.Path, counterName) {
			continue
		}
		if want := f.calls[change.Path]; change.Hash != note.Hash(fmt.Sprint(want)) && !t.Failed() {
			t.Errorf("%s got something else than call %d of %s", f.name, want, change.Path)
		}
		f.calls[change.Path]++
	}
}

func (f *follower) begun() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.mirror.Cursor != ""
}

func (f *follower) holds(notes map[string]string, calls map[string]int) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return maps.Equal(f.mirror.Notes, notes) && (f.stall > 0 || maps.Equal(f.calls, calls))
}
