package watch

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

const open, done = "---\nopen: true\n---\n", "---\nopen: false\n---\n"

var isOpen = note.FieldMatch{Field: "open", Equals: true}

func TestAQueryWatchFiresOnlyWhenItsResultChanges(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		f.Edit(t, upsert("a.md", open), upsert("b.md", done))
		w := f.create(f.Admin, Input{Name: "open", Where: []*note.FieldMatch{&isOpen}})
		f.fire(upsert("b.md", done+"edited"), upsert("c.md", ""), hide("c.md"))
		if revision := f.stored(w).Revision; revision != 1 {
			t.Errorf("changes outside the result took the watch to revision %d", revision)
		}
		f.fire(upsert("b.md", open), upsert("b.md", done))
		f.want(f.inbox(f.Admin), "")

		f.fire(upsert("b.md", open))
		f.restart()
		f.fire(upsert("a.md", open+"edited"), move("b.md", "d.md"))
		f.fire(upsert("a.md", done))
		f.fire(hide("d.md"), hide("a.md"))
		f.want(f.inbox(f.Admin), "CREATE b.md | UPDATE a.md, MOVE b.md d.md | REMOVE a.md | REMOVE d.md")
	})
}

func TestAQueryWatchKeepsALongIntegerExact(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		const post = "---\nid: 1234567890123456789\n---\n"
		f.Edit(t, upsert("a.md", post))
		f.create(f.Admin, Input{Name: "post", Where: []*note.FieldMatch{{Field: "id", Equals: json.Number("1234567890123456789")}}})
		f.fire(upsert("a.md", post+"edited"))
		f.want(f.inbox(f.Admin), "UPDATE a.md")
	})
}

func TestAQueryWatchNamesNoPathFromBeforeAGrant(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		ada := f.User(t, "ada", reads("a/**"))
		f.Edit(t, upsert("b/old name.md", open))
		f.create(ada, Input{Name: "open", Where: []*note.FieldMatch{&isOpen}})
		f.stop()
		f.Edit(t, move("b/old name.md", "b/new name.md"))
		f.Grant(t, "ada", reads("a/**", "b/**"))
		f.Edit(t, hide("b/new name.md"), upsert("b/later.md", open))
		f.start()
		f.fire()
		f.want(f.inbox(ada), "RESET, CREATE b/later.md")
	})
}

func TestAQueryWatchWhoseCheckpointIsLostResets(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		w := f.create(f.Admin, Input{Name: "open", Where: []*note.FieldMatch{&isOpen}})
		f.stop()
		w.Checkpoint = note.Cursor{Position: 2, Tag: 1}.String()
		if err := f.Store.Write(t.Context(), func(tx *store.Tx) error { _, err := tx.AdvanceWatch(w); return err }); err != nil {
			t.Fatal(err)
		}
		f.start()
		f.fire()
		f.fire(upsert("a.md", open))
		f.want(f.inbox(f.Admin), "RESET | CREATE a.md")
	})
}

func TestAQueryWatchTellsTheDifferenceOfTwoLists(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			inFakeTime(t, func(t *testing.T, f *fixture) {
				random := rand.New(rand.NewPCG(seed, 2))
				pick := func(options ...string) string { return options[random.IntN(len(options))] }
				path := func() string { return pick("a/", "a/", "a/skip/", "closed/") + pick("1", "2", "3") + ".md" }
				ada, filter := f.User(t, "ada", reads("a/**")), note.Filter{ExcludePatterns: []string{"a/skip/**"}}
				f.create(ada, Input{Name: "open", Filter: &filter, Where: []*note.FieldMatch{&isOpen}})
				fires := 0
				for step := range 60 {
					before := f.openNotes(ada, filter)
					f.stop()
					for range 1 + random.IntN(8) {
						edits := []note.Edit{upsert(path(), pick(open, open, done)+fmt.Sprint(step)), move(path(), path()), hide(path())}
						// A move from nowhere, or onto a note, is refused.
						_, _ = f.Notes.Update(t.Context(), f.Admin, []note.Edit{edits[random.IntN(4)%3]}, "")
					}
					f.start()
					f.fire()
					var got []string
					inbox := f.inbox(ada)
					for _, fire := range inbox[fires:] {
						for _, change := range fire.Changes {
							got = append(got, fmt.Sprint(change.Event, " ", change.PreviousPath, " ", change.Path))
						}
					}
					fires = len(inbox)
					if slices.Sort(got); !slices.Equal(got, differences(before, f.openNotes(ada, filter))) {
						t.Fatalf("step %d: got %q, want %q", step, got, differences(before, f.openNotes(ada, filter)))
					}
				}
				if fires < 20 {
					t.Errorf("only %d windows fired", fires)
				}
			})
		})
	}
}

func (f *fixture) openNotes(session *auth.Session, filter note.Filter) map[int64]*note.Entry {
	byID := map[int64]*note.Entry{}
	for _, entry := range ok(f.Notes.Notes(f.t.Context(), session, hub.ListQuery{Filter: filter, Where: []note.FieldMatch{isOpen}, First: 100})).Notes {
		byID[entry.NoteID] = entry
	}
	return byID
}

func differences(before, after map[int64]*note.Entry) (told []string) {
	for id, old := range before {
		switch now := after[id]; {
		case now == nil:
			told = append(told, "REMOVE  "+old.Path)
		case now.Path != old.Path:
			told = append(told, "MOVE "+old.Path+" "+now.Path)
		case now.Version != old.Version:
			told = append(told, "UPDATE  "+old.Path)
		}
	}
	for id, now := range after {
		if before[id] == nil {
			told = append(told, "CREATE  "+now.Path)
		}
	}
	slices.Sort(told)
	return told
}
