package hub

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/search"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/store/storetest"
	"github.com/notewire/notewire/note"
)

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
		narrow := h.reader(acl.Rules{Read: []string{"open/**"}})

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

func TestAReaderOfFewNotesAmongManyGetsTheSameAnswers(t *testing.T) {
	h := newIndexedHub(t, storetest.SQLite(t))
	h.put("open/rain.md", "rain barrel roof")
	h.putMany("open/", 50, "---\nsubgraph: team\n---\nrain barrel [[rain]]")
	h.put("open/closed.md", "rain rain barrel roof [[rain]]")
	// The subgraph and the folders overlap, and reach a note that is closed.
	reader := h.reader(acl.Rules{Read: []string{"open/r*", "open/?.md"}, Subgraphs: []string{"team"}})
	h.fill(-1)
	want := h.answers(reader)
	for i := range 4 {
		h.putMany(fmt.Sprint(i, "/"), batchNotes, "rain")
	}
	if h.fill(-1); !reflect.DeepEqual(h.answers(reader), want) {
		t.Error("closed notes have changed the answers")
	}
}

func TestNewestHoldersLeaveNoGap(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.Store) {
		h := newIndexedHub(t, db)
		lookup := search.Parse("usual ").Lookups()[0]
		lookup.Newest = fewestHoldersToCache
		for round, count := range []int{lookup.Newest + 5, lookup.Newest + 5, 3} {
			h.putMany(fmt.Sprint(round, "/"), count, "usual")
			h.expectHits("usual", 10)
			got, err := h.holding(t.Context(), lookup, h.Head().Position)
			h.check(err)
			if size := got.GetCardinality(); int(size) < lookup.Newest || int64(got.Maximum()) != h.Head().Position || got.Maximum()-got.Minimum() != size-1 {
				t.Errorf("round %d gives %d versions from %d to %d", round, size, got.Minimum(), got.Maximum())
			}
		}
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
		h.putMany("", fewestHoldersToCache, "usual")
		h.put("0.md", "usual rare")
		h.expectHits("rare usual", 1)
		h.put("1.md", "usual rare")
		h.put("2.md", "rare")
		h.expectHits("rare usual", 2)
		h.put("0.md", "rare")
		h.expectHits("rare usual", 1)
		h.expectHits("usual", 10)
	})
}
