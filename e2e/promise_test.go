package e2e

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// The promise: a reader that keeps a copy by the rules holds exactly what it
// could list, whenever hasMore is false.

func TestThePromiseHoldsUnderRandomHistories(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w, keepers := newWorld(t, seed)
			for step := range 150 {
				w.change().run(t, w)
				if step == 100 {
					w.hub.Kill()
					w.hub.Restart(t)
					for _, k := range keepers {
						k.disconnect()
					}
				}
				// Readers take one page at a time, so that changes fall between their pages.
				for range 3 {
					if k := pick(w.random, keepers); k.streams {
						k.readStream(t, w)
					} else {
						w.checkPage(t, k, k.poll(t, w))
					}
				}
			}
			for _, k := range keepers {
				k.catchUp(t, w)
				if hubtest.SameNotes(t, k.Notes, w.visible(k)); k.name != "peer" {
					hubtest.SameNotes(t, k.client.Notes(t, k.Filter), k.Notes)
				}
			}
		})
	}
}

func TestThePromiseHoldsWhileWritesRaceReads(t *testing.T) {
	t.Parallel()
	w, keepers := newWorld(t, 4)
	for range 8 {
		changes := make([]mutation, 25)
		for i := range changes {
			changes[i] = w.change()
		}
		done := make(chan error, 1)
		go func() {
			defer close(done)
			for _, c := range changes {
				if err := c.try(w); err != nil {
					done <- err
					return
				}
			}
		}()
		for racing := true; racing; {
			select {
			case err := <-done:
				if racing = false; err != nil {
					t.Fatal(err)
				}
			default:
				if k := pick(w.random, keepers); !k.streams {
					k.poll(t, w)
				}
			}
		}
		for _, k := range keepers {
			k.catchUp(t, w)
			hubtest.SameNotes(t, k.Notes, w.visible(k))
		}
	}
}

// keeper is a reader that keeps a copy.
type keeper struct {
	hubtest.Mirror
	name    string
	client  *hubtest.Client
	streams bool
	stream  *hubtest.Stream
	hasMore bool
}

func (k *keeper) poll(t *testing.T, w *world) hubtest.Page {
	f := k.Feed()
	f.Limit = pick(w.random, []int{1, 1, 2, 3, 4})
	page := k.client.Poll(t, f)
	k.Apply(page)
	return page
}

func (k *keeper) disconnect() {
	if k.stream != nil {
		k.stream.Close()
		k.stream = nil
	}
}

// readStream drops the connection, takes one page, or catches up.
func (k *keeper) readStream(t *testing.T, w *world) {
	switch w.random.IntN(4) {
	case 0:
		k.disconnect()
	case 1:
		k.catchUp(t, w)
		hubtest.SameNotes(t, k.Notes, w.visible(k))
	default:
		k.takePage(t, w, w.hub.Admin.Head(t))
	}
}

// takePage reports false if the stream has nothing to send.
func (k *keeper) takePage(t *testing.T, w *world, head string) bool {
	switch {
	case k.stream != nil && k.Cursor == head && !k.hasMore:
		return false
	case k.stream == nil && k.Cursor != "" && w.random.IntN(2) == 0:
		k.stream = k.client.With("Last-Event-ID", k.Cursor).Subscribe(t, feed{From: "BEGINNING", Filter: k.Filter})
	case k.stream == nil:
		k.stream = k.client.Subscribe(t, k.Feed())
	}
	page := k.stream.Page(t)
	k.Apply(page)
	k.hasMore = page.HasMore
	return true
}

func (k *keeper) catchUp(t *testing.T, w *world) {
	if !k.streams {
		k.CatchUp(t, k.client, 3)
		return
	}
	for head, more := w.hub.Admin.Head(t), true; more; {
		more = k.takePage(t, w, head)
	}
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }
