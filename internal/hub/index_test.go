package hub

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/store/storetest"
	"github.com/notewire/notewire/note"
)

// indexedHub is a hub whose index nothing fills unless the test does.
type indexedHub struct {
	*Hub
	t     testing.TB
	admin *auth.Session
}

func newIndexedHub(t testing.TB, db *store.Store) indexedHub {
	t.Helper()
	h := indexedHub{t: t}
	var key string
	credentials, err := auth.Open(t.Context(), db, note.DefaultLimits(), func(made string) error { key = made; return nil }, false)
	h.check(err)
	h.Hub, err = Open(t.Context(), db, credentials, note.DefaultLimits())
	h.check(err)
	h.admin, err = credentials.APIKey(t.Context(), key)
	h.check(err)
	return h
}

func (h indexedHub) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h indexedHub) edit(edits ...note.Edit) {
	h.t.Helper()
	_, err := h.Update(h.t.Context(), h.admin, edits, "")
	h.check(err)
}

func (h indexedHub) put(path, content string) int64 {
	h.t.Helper()
	h.edit(note.Edit{Upsert: &note.UpsertEdit{Path: path, Content: content}})
	return h.Head().Position
}

func (h indexedHub) expectHits(query string, want int) {
	h.t.Helper()
	hits, err := h.Search(h.t.Context(), h.admin, query, 10)
	if h.check(err); len(hits) != want {
		h.t.Errorf("%q has %d hits, want %d", query, len(hits), want)
	}
}

func (h indexedHub) expectIndexed(key string, want ...int64) {
	h.t.Helper()
	got, err := h.store.Reader(h.t.Context()).Holding(key, false, 0)
	if h.check(err); !slices.Equal(got, want) {
		h.t.Errorf("the versions with %q are %v, want %v", key, got, want)
	}
}

func TestIndexWaitsForAPauseInWrites(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newIndexedHub(t, storetest.SQLite(t))
		go h.RunIndex(t.Context())
		first := h.put("first.md", "early")
		write := func(every, length time.Duration) {
			for end := time.Now().Add(length); time.Now().Before(end); time.Sleep(every) {
				h.put("busy.md", time.Now().String())
			}
		}
		write(indexTick/(2*busyRows), 3*indexTick)
		h.expectIndexed("early")
		time.Sleep(3 * indexTick)
		h.expectIndexed("early", first)

		second := h.put("second.md", "later")
		write(indexTick/2, (trickleTicks+2)*indexTick)
		h.expectIndexed("later", second)
	})
}

func TestSweepRemovesWhatNoReadCanNeed(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.Store) {
		h := newIndexedHub(t, db)
		replaced, hidden, kept := h.put("a.md", "word"), h.put("b.md", "word"), h.put("c.md", "word")
		h.expectHits("word", 3)
		h.edit(note.Edit{Hide: &note.HideEdit{Path: "b.md"}})
		newer := h.put("a.md", "word again")
		h.expectHits("word", 2)
		view := h.catalog.View()
		unseen := h.put("d.md", "word")
		h.expectHits("word", 3)

		var s sweeper
		for range 2 {
			h.check(s.sweep(t.Context(), db, view))
		}
		h.expectIndexed("word", replaced, hidden, kept, newer, unseen)
		s.at = s.at.Add(-sweepEvery)
		h.check(s.sweep(t.Context(), db, view))
		h.expectIndexed("word", kept, newer, unseen)
	})
}

// PostgreSQL's tsvector holds 1 MiB, and positions up to 16,383.
func TestTheEndOfALargeNoteIsFound(t *testing.T) {
	var content strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&content, "%060d ", i)
	}
	storetest.Each(t, func(t *testing.T, db *store.Store) {
		h := newIndexedHub(t, db)
		h.put("large.md", "first "+content.String()+"very last")
		h.expectHits(`first "very last"`, 1)
	})
}

func TestACommonWordFollowsWrites(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.Store) {
		h := newIndexedHub(t, db)
		edits := make([]note.Edit, fewestHoldersToCache)
		for i := range edits {
			edits[i].Upsert = &note.UpsertEdit{Path: fmt.Sprint(i, ".md"), Content: "usual"}
		}
		edits[0].Upsert.Content += " rare"
		h.edit(edits...)
		h.expectHits("rare usual", 1)
		h.put("1.md", "usual rare")
		h.put("2.md", "rare")
		h.expectHits("rare usual", 2)
		h.put("0.md", "rare")
		h.expectHits("rare usual", 1)
		h.expectHits("usual", 10)
	})
}
