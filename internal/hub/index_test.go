package hub

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/notewire/notewire/acl"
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

func (h indexedHub) putMany(folder string, count int, content string) {
	h.t.Helper()
	edits := make([]note.Edit, count)
	for i := range edits {
		edits[i].Upsert = &note.UpsertEdit{Path: fmt.Sprint(folder, i, ".md"), Content: content}
	}
	h.edit(edits...)
}

func (h indexedHub) reader(rules acl.Rules) *auth.Session {
	h.t.Helper()
	token, err := h.auth.CreateScopedToken(h.t.Context(), h.admin, rules, 600)
	h.check(err)
	session, err := h.auth.ScopedToken(h.t.Context(), token)
	h.check(err)
	return session
}

// fill indexes so many batches, or with -1 all.
func (h indexedHub) fill(batches int) {
	h.t.Helper()
	_, err := h.fillIndex(h.t.Context(), func() bool { batches--; return batches == -1 })
	h.check(err)
}

// expectHits searches before and after it fills the index.
func (h indexedHub) expectHits(query string, want int) {
	h.t.Helper()
	for _, when := range []string{"before", "after"} {
		hits, err := h.Search(h.t.Context(), h.admin, query, 10)
		if h.check(err); len(hits) != want {
			h.t.Errorf("%s indexing, %q has %d hits, want %d", when, query, len(hits), want)
		}
		h.fill(-1)
	}
}

func (h indexedHub) expectIndexed(key string, want ...int64) {
	h.t.Helper()
	got, err := h.store.Reader(h.t.Context()).Holding(store.Holders{Key: key, UpTo: math.MaxInt64})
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

func TestALongBacklogIsIndexedBesideWritesOnceASearchMeetsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newIndexedHub(t, storetest.SQLite(t))
		go h.RunIndex(t.Context())
		early := h.put("early.md", "early"+strings.Repeat(" ", batchBytes))
		_, err := h.Search(t.Context(), h.admin, "early", 1)
		h.check(err)
		h.expectIndexed("early")
		for end := time.Now().Add(2 * indexTick); time.Now().Before(end); time.Sleep(indexTick / (2 * busyRows)) {
			h.put("busy.md", time.Now().String())
		}
		h.expectIndexed("early", early)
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
