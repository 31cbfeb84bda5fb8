package watch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/notewire/notewire/internal/hub/hubfixture"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

var upsert, move, hide = hubfixture.Upsert, hubfixture.Move, hubfixture.Hide

func manyNotes(folder string, count int) []note.Edit {
	edits := make([]note.Edit, count)
	for i := range edits {
		edits[i] = upsert(fmt.Sprintf("%s/%03d.md", folder, i), "")
	}
	return edits
}

func TestChangesWithinTheDebounceAreOneFire(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		f.Put(t, "a/before.md", "")
		f.create(f.Admin, Input{Name: "a", Filter: under("a"), DebounceSeconds: 60})
		f.Edit(t, upsert("a/new.md", ""), upsert("b/other.md", ""))
		for i := range 59 {
			pass(time.Second)
			f.Put(t, "a/before.md", fmt.Sprint(i))
		}
		f.Edit(t, move("a/new.md", "a/moved.md"), move("a/before.md", "b/before.md"))
		f.want(f.inbox(f.Admin), "")
		pass(time.Second)
		f.want(f.inbox(f.Admin), "CREATE a/new.md, UPDATE a/before.md, MOVE a/new.md a/moved.md, REMOVE a/before.md")

		for batch := range slices.Chunk(manyNotes("a", 500), 50) {
			f.fire(batch...)
		}
		pass(time.Hour)
		if fires := f.inbox(f.Admin); len(fires) != 2 || fires[0].Truncated || !fires[1].Truncated || len(fires[1].Changes) != maxChanges {
			t.Errorf("an import should be one more fire, truncated; got %d fires", len(fires))
		}
	})
}

func TestEventsNarrowAWatch(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		f.create(f.Admin, Input{Name: "gone", Events: []note.Event{note.Remove}})
		f.fire(upsert("a.md", ""))
		f.fire(upsert("b.md", ""), hide("a.md"))
		f.want(f.inbox(f.Admin), "REMOVE a.md")
	})
}

func TestDigestsCloseOnTheClockAcrossARestart(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		due := map[note.Cadence]string{note.Hourly: "Sat 01:00:00", note.Daily: "Sun 00:00:00", note.Weekly: "Mon 00:00:00"}
		for cadence := range due {
			f.create(f.Admin, Input{Name: string(cadence), Cadence: cadence})
		}
		pass(10 * time.Minute)
		f.fire(upsert("a.md", ""))
		f.restart()
		f.fire(upsert("b.md", ""))
		pass(49 * time.Hour)
		fires := f.inbox(f.Admin)
		f.want(fires, "CREATE a.md, CREATE b.md | CREATE a.md, CREATE b.md | CREATE a.md, CREATE b.md")
		for _, fire := range fires {
			if got := fire.At.Format("Mon 15:04:05"); got != due[fire.Watch.Cadence] {
				t.Errorf("%s fired at %s", fire.Watch.Cadence, got)
			}
		}
	})
}

func TestAPausedWatchGoesOnFromItsCheckpoint(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		w := f.create(f.Admin, Input{Name: "a", Filter: under("a")})
		f.create(f.Admin, Input{Name: "moves the mark", Filter: under("z")})
		pass(2 * sweepInterval)
		ok(f.service.Disable(t.Context(), f.Admin, "A", "holiday"))
		f.fire(upsert("a/1.md", ""), upsert("b/1.md", ""), upsert("a/2.md", ""))
		pass(2 * sweepInterval)
		f.restart()
		f.want(f.inbox(f.Admin), "")
		if lag := ok(f.service.Lag(t.Context(), f.stored(w))); lag != 2 {
			t.Errorf("the lag is %d, want 2", lag)
		}

		ok(f.service.Enable(t.Context(), f.Admin, w.ID, ""))
		pass(2 * time.Second)
		f.want(f.inbox(f.Admin), "CREATE a/1.md, CREATE a/2.md")
		var log []string
		for _, entry := range ok(f.service.Log(t.Context(), w)) {
			log = append(log, fmt.Sprintf("%s/%s/%s", entry.Action, entry.Actor, entry.Reason))
		}
		if lag := ok(f.service.Lag(t.Context(), f.stored(w))); lag != 0 || fmt.Sprint(log) != "[ENABLED/admin/ PAUSED/admin/holiday CREATED/admin/]" {
			t.Errorf("the lag is %d, and the log %s", lag, log)
		}
	})
}

func TestIdleWatchesMoveWithTheHeadInOneWrite(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		var w *store.Watch
		for i := range 100 {
			w = f.create(f.Admin, Input{Name: fmt.Sprint(i), Filter: under(fmt.Sprint("idle", i))})
		}
		pass(2 * sweepInterval)
		f.Edit(t, manyNotes("busy", 200)...)
		before := f.Store.Statements()
		pass(time.Hour)
		if statements := f.Store.Statements() - before; statements > 10 {
			t.Errorf("an idle hour took %d statements", statements)
		}
		head := f.Notes.Head()
		if oldest := ok(f.Store.Reader(t.Context()).OldestCheckpoint()); oldest != head.Position || f.stored(w).Checkpoint != head.String() {
			t.Errorf("the oldest checkpoint is at %d, and the head at %d", oldest, head.Position)
		}

		f.stop()
		f.Put(t, "idle99/missed.md", "")
		f.start()
		pass(2 * sweepInterval)
		f.want(f.inbox(f.Admin), "CREATE idle99/missed.md")
	})
}

func TestAResetIsReported(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		w := f.create(f.Admin, Input{Name: "all"})
		f.stop()
		w.Checkpoint = note.Cursor{Position: 2, Tag: 1}.String()
		if err := f.Store.Write(t.Context(), func(tx *store.Tx) error { _, err := tx.AdvanceWatch(w); return err }); err != nil {
			t.Fatal(err)
		}
		f.start()
		pass(2 * time.Second)
		f.fire(upsert("a.md", ""))
		f.want(f.inbox(f.Admin), "RESET | CREATE a.md")
	})
}

func TestHistoryIsPruned(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f *fixture) {
		w := f.create(f.Admin, Input{Name: "all"})
		for _, edit := range manyNotes("a", keptFires+3) {
			f.fire(edit)
		}
		if fires := f.fires(w); len(fires) != keptFires || len(f.inbox(f.Admin)) != keptFires || fires[0].Changes[0].Path != "a/003.md" {
			t.Errorf("%d fires were kept, from %s on", len(fires), fires[0].Changes[0].Path)
		}
		if !ok(f.service.Delete(t.Context(), f.Admin, "all")) {
			t.Error("the watch was not deleted")
		}
		f.fire(upsert("later.md", ""))
		f.want(append(f.inbox(f.Admin), f.fires(w)...), "")
	})
}

// A second service on the same store is a leader that has not learnt of its fall.
func TestRestartsPausesAndRivalsLoseAndDoubleNothing(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			inFakeTime(t, func(t *testing.T, f *fixture) {
				random, folders := rand.New(rand.NewPCG(seed, 1)), []string{"a", "b", "c"}
				for i, folder := range folders {
					f.create(f.Admin, Input{Name: folder, Filter: under(folder), DebounceSeconds: 1 + 7*i})
				}
				written, rival := map[string][]string{}, func() {}
				for step := range 200 {
					switch folder := folders[random.IntN(3)]; random.IntN(12) {
					case 0:
						f.restart()
					case 1:
						rival()
						rival = f.stop
						f.start()
					case 2:
						ok(f.service.Disable(t.Context(), f.Admin, folder, ""))
					case 3, 4:
						ok(f.service.Enable(t.Context(), f.Admin, folder, ""))
					case 5, 6, 7:
						time.Sleep(time.Duration(random.IntN(25)) * time.Second)
					default:
						path := fmt.Sprintf("%s/%d.md", folder, step)
						f.Put(t, path, "")
						written[folder] = append(written[folder], path)
					}
				}
				for _, folder := range folders {
					ok(f.service.Enable(t.Context(), f.Admin, folder, ""))
				}
				pass(time.Minute)
				told := map[string][]string{}
				for _, fire := range f.inbox(f.Admin) {
					for _, change := range fire.Changes {
						told[fire.Watch.Name] = append(told[fire.Watch.Name], change.Path)
					}
				}
				if fmt.Sprint(told) != fmt.Sprint(written) {
					t.Errorf("told    %v\nwritten %v", told, written)
				}
			})
		})
	}
}
