package hub

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/search"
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

// answers reads the index in every way.
func (h indexedHub) answers(reader *auth.Session) (all []any) {
	h.t.Helper()
	ctx := h.t.Context()
	for _, query := range []string{"rain", "rain ", "barrel rai", `"rain barrel"`, "数据", "7"} {
		hits, err := h.Search(ctx, reader, query, 8)
		h.check(err)
		all = append(all, hits)
	}
	similar, err := h.Similar(ctx, reader, "open/rain.md", 8)
	h.check(err)
	backlinks, err := h.Backlinks(ctx, reader, h.catalog.View().At("open/rain.md"), 40, "closed/5")
	if h.check(err); len(similar) != 8 || len(backlinks) != 40 {
		h.t.Fatalf("there are %d similar notes and %d backlinks", len(similar), len(backlinks))
	}
	return append(all, similar, backlinks)
}

// Reads never write, so a full disk, which only stops the indexer, changes no answer.
func TestAnswersAreTheSameHoweverFarTheIndexIs(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.Store) {
		h, random := newIndexedHub(t, db), rand.New(rand.NewPCG(1, 2))
		words := strings.Fields("rain Rain rainy barrel 数据库 [[rain]] [r](../open/Rain.md) [[other]] `[[rain]]` roof")
		edits := make([]note.Edit, 2*batchNotes+50)
		for i := range edits {
			var content strings.Builder
			for range 1 + random.IntN(12) {
				content.WriteString(words[random.IntN(len(words))] + " ")
			}
			edits[i].Upsert = &note.UpsertEdit{Path: fmt.Sprintf("%s/%d.md", []string{"open", "closed"}[i%2], i), Content: content.String()}
		}
		h.edit(edits...)
		h.put("open/rain.md", "rain barrel roof")
		token, err := h.auth.CreateScopedToken(t.Context(), h.admin, acl.Rules{Read: []string{"open/**"}}, 600)
		h.check(err)
		narrow, err := h.auth.ScopedToken(t.Context(), token)
		h.check(err)

		want, wantNarrow := h.answers(h.admin), h.answers(narrow)
		if h.Unindexed() != len(edits)+1 {
			t.Errorf("after reads alone, %d notes are not indexed", h.Unindexed())
		}
		for h.Unindexed() > 0 {
			if h.fill(1); !reflect.DeepEqual(h.answers(h.admin), want) || !reflect.DeepEqual(h.answers(narrow), wantNarrow) {
				t.Errorf("the answers differ when %d notes are not indexed", h.Unindexed())
			}
		}
	})
}

func TestNewestHoldersLeaveNoGap(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.Store) {
		h := newIndexedHub(t, db)
		lookup, _ := search.Parse("usual ").Open()
		lookup.Newest = fewestHoldersToCache
		for round, count := range []int{lookup.Newest + 5, lookup.Newest + 5, 3} {
			edits := make([]note.Edit, count)
			for i := range edits {
				edits[i].Upsert = &note.UpsertEdit{Path: fmt.Sprint(round, "/", i, ".md"), Content: "usual"}
			}
			h.edit(edits...)
			h.expectHits("usual", 10)
			got, err := h.holding(t.Context(), lookup, h.Head().Position)
			h.check(err)
			if size := got.GetCardinality(); int(size) < lookup.Newest || int64(got.Maximum()) != h.Head().Position || got.Maximum()-got.Minimum() != size-1 {
				t.Errorf("round %d gives %d versions from %d to %d", round, size, got.Minimum(), got.Maximum())
			}
		}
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
