package folder_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/internal/folder"
	"github.com/notewire/notewire/note"
)

var (
	seeds     = flag.Int("seeds", 3, "how many random histories to try")
	errOutage = note.Errorf(note.Unavailable, "an outage")
	errKilled = errors.New("killed")

	plainNames = []string{"b.md", "c.md", "d/e/f.md", "g.md"}
	// Making one of these just as its twin is downloaded gives a collision, which is
	// the user's to settle. So they are only made between syncs.
	twinNames = []string{"a.md", "A.md", "d/a.md", "D/a.md"}
)

func sortedNames(content files) []string { return slices.Sorted(maps.Keys(content)) }

// Every text is written once. Unless someone who had it before them replaced or
// deleted it, it must end up as a live note: a version or the trash is not enough.
func TestNoEditIsEverLost(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			hub, a := start(t, nil)
			w := &world{t: t, Rand: rand.New(rand.NewPCG(uint64(seed), 0)), hub: hub, owed: map[string]bool{}}
			w.vaults = []*vault{a, newVault(t, a.hub, nil)}
			restore := func() {}
			for step := range 150 {
				switch {
				case seed%3 == 2 && step == 60:
					restore = hub.Backup(t)
				case seed%3 == 2 && step == 100:
					w.forgiveWhatOnlyTheHubHas()
					restore()
				case w.IntN(3) == 0:
					w.troubledSync(w.vaults[w.IntN(2)])
				default:
					w.edit(slices.Concat(plainNames, twinNames))
				}
			}
			w.check()
		})
	}
}

type world struct {
	*rand.Rand
	t      *testing.T
	hub    *hubtest.Hub
	vaults []*vault
	texts  int
	owed   map[string]bool
	story  []string
}

func (w *world) tell(parts ...any) { w.story = append(w.story, fmt.Sprintln(parts...)) }

// edit is one person's act, in a folder or on the hub.
func (w *world) edit(names []string) {
	place := w.IntN(3)
	var present files
	if place == 2 {
		present = w.hub.Admin.Notes(w.t, nil)
	} else {
		present = w.vaults[place].notes()
	}
	name := names[w.IntN(len(names))]
	target, taken := name, false
	for _, other := range sortedNames(present) {
		if note.Fold(other) == note.Fold(name) {
			target, taken = other, true
		}
	}
	act := w.IntN(10)
	if act < 5 || len(present) == 0 {
		w.texts++
		text := fmt.Sprintf("text %04d", w.texts)
		w.tell("place", place, "writes", text, "to", target)
		delete(w.owed, present[target])
		w.owed[text] = true
		if place == 2 {
			w.hub.Admin.Put(w.t, target, text)
		} else {
			w.vaults[place].write(target, text)
		}
		return
	}
	old := sortedNames(present)[w.IntN(len(present))]
	switch {
	case act < 8 && (taken && target != old || name == old):
	case act < 8 && place == 2:
		w.tell("the hub moves", old, "to", name)
		w.hub.Admin.Write(w.t, hubtest.Move(old, name))
	case act < 8:
		w.tell("place", place, "renames", old, "to", name)
		w.vaults[place].rename(old, name)
	default:
		w.tell("place", place, "deletes", old)
		delete(w.owed, present[old])
		if place == 2 {
			w.hub.Admin.Write(w.t, hubtest.Hide(old))
		} else {
			w.vaults[place].remove(old)
		}
	}
}

// troubledSync syncs while people go on editing, the hub may drop out, and the
// sync may be killed. A kill leaves the files as they are, and the state as it
// was on disk at that moment.
func (w *world) troubledSync(v *vault) {
	options := v.Options
	options.AllowMassDelete = true
	w.tell("place", slices.Index(w.vaults, v), "syncs")
	interrupt := func() {
		switch w.IntN(40) {
		case 0:
			atKill := w.t.TempDir()
			v.must(os.CopyFS(atKill, os.DirFS(v.StateDir)))
			v.StateDir = atKill
			w.tell("  killed")
			panic(errKilled)
		case 1, 2, 3:
			w.edit(plainNames)
		}
	}
	options.Report = func(event folder.Event) {
		w.tell(" ", event)
		interrupt()
	}
	defer func() {
		if cause := recover(); cause != nil && cause != any(errKilled) {
			panic(cause)
		}
	}()
	_, err := folder.Sync(w.t.Context(), troubledHub{v.hub, func() error {
		if interrupt(); w.IntN(50) == 0 {
			w.tell("  outage")
			return errOutage
		}
		return nil
	}}, options)
	if err != nil && !errors.Is(err, errOutage) {
		w.t.Fatalf("%v, after:\n%s", err, strings.Join(w.story, ""))
	}
}

// forgiveWhatOnlyTheHubHas comes before a restore, which sync cannot undo for those.
func (w *world) forgiveWhatOnlyTheHubHas() {
	w.tell("the hub is restored")
	held := slices.Concat(slices.Collect(maps.Values(w.vaults[0].notes())), slices.Collect(maps.Values(w.vaults[1].notes())))
	maps.DeleteFunc(w.owed, func(text string, _ bool) bool { return !slices.Contains(held, text) })
}

func (w *world) check() {
	w.t.Cleanup(func() {
		if w.t.Failed() {
			w.t.Log(strings.Join(w.story, ""))
		}
	})
	for range 3 {
		for i, v := range w.vaults {
			v.AllowMassDelete = true
			v.sync()
			w.tell("place", i, "syncs in peace:", v.events)
		}
	}
	notes := w.hub.Admin.Notes(w.t, nil)
	for _, v := range w.vaults {
		v.syncs("")
		hubtest.SameNotes(w.t, v.notes(), notes)
	}
	if len(w.owed) == 0 {
		w.t.Error("no text was left to look for")
	}
	for _, text := range notes {
		delete(w.owed, text)
	}
	if len(w.owed) > 0 {
		w.t.Errorf("lost: %q", slices.Sorted(maps.Keys(w.owed)))
	}
}

// troubledHub may lose each request, or its answer.
type troubledHub struct {
	folder.Hub
	trouble func() error
}

func (h troubledHub) around(call func() error) error {
	if err := h.trouble(); err != nil {
		return err
	}
	err := call()
	if lost := h.trouble(); lost != nil {
		return lost
	}
	return err
}

func (h troubledHub) ChangesSince(ctx context.Context, feed client.Feed, wait time.Duration) (page client.Page, err error) {
	feed.Limit = 4
	err = h.around(func() error {
		page, err = h.Hub.ChangesSince(ctx, feed, wait)
		return err
	})
	return page, err
}

func (h troubledHub) UpdateNotes(ctx context.Context, update client.Update) (result client.UpdateResult, err error) {
	err = h.around(func() error {
		result, err = h.Hub.UpdateNotes(ctx, update)
		return err
	})
	return result, err
}

func (h troubledHub) Do(ctx context.Context, query string, variables client.Variables, result any) error {
	return h.around(func() error { return h.Hub.Do(ctx, query, variables, result) })
}
