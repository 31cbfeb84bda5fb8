package notebus

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/notewire/notewire/note"
)

func rowAt(position int64, path string) *Row {
	return &Row{Row: note.Row{Position: position, Tag: -position, After: &note.Entry{State: note.State{Path: path}}}}
}

func folder(name string) note.Reach { return note.Reach{{Kind: note.FolderKey, Name: name + "/"}} }

func TestTheTailStaysWithinItsBytes(t *testing.T) {
	bus := New(rowAt(1, "a"), 10_000)
	for position := int64(2); position <= 1000; position++ {
		bus.Publish([]*Row{rowAt(position, "a")})
		if bus.tail.bytes > 10_000 {
			t.Fatalf("the tail holds %d bytes", bus.tail.bytes)
		}
	}
	if bus.From(bus.Oldest()-1) != nil || bus.From(1001) != nil {
		t.Error("the tail gave rows for a position that it does not hold")
	}
	if rows := bus.From(990); len(rows) != 11 || rows[0].Position != 990 || bus.Head() != rows[10].Cursor() {
		t.Errorf("From(990) gave %d rows", len(rows))
	}
}

func TestOnlyListenersWithinReachAreWoken(t *testing.T) {
	bus := New(rowAt(1, "x"), 1<<20)
	inside, outside := bus.Listen(folder("a"), nil), bus.Listen(folder("b"), nil)
	start := bus.Head()
	bus.Publish([]*Row{rowAt(2, "c/1"), rowAt(3, "a/deep/1"), rowAt(4, "c/2")})
	if woken := bus.release(nil); len(woken) != 1 || woken[0] != inside {
		t.Fatalf("woke %d listeners", len(woken))
	}
	if cursor, upTo := inside.Take(start); cursor.Position != 2 || cursor.Tag != -2 || upTo != 4 {
		t.Errorf("the listener within reach goes from %v to %d", cursor, upTo)
	}
	if cursor, _ := outside.Take(start); cursor != bus.Head() {
		t.Errorf("the other listener stays at %v", cursor)
	}
	inside.Close()
	outside.Close()
	if len(bus.groups) != 0 {
		t.Errorf("%d groups outlive their listeners", len(bus.groups))
	}
}

// Listeners read only when woken, and skip what Take lets them skip.
func TestNoListenerMissesARowOrAWakeUp(t *testing.T) {
	const folders, listeners, last = 5, 300, 3000
	bus := New(rowAt(1, "x"), 64<<20)
	ctx, cancel := context.WithCancel(t.Context())
	var running, reading sync.WaitGroup
	running.Go(func() { bus.Run(ctx) })
	random := rand.New(rand.NewPCG(1, 2))
	paths, want := make([]string, last+1), map[string]int{}
	for position := 2; position <= last; position++ {
		paths[position] = fmt.Sprintf("%d/n", random.IntN(folders))
		want[paths[position]]++
	}
	for i := range listeners {
		name, woken := fmt.Sprint(i%folders), make(chan struct{}, 1)
		listener := bus.Listen(folder(name), func() {
			select {
			case woken <- struct{}{}:
			default:
			}
		})
		cursor := bus.Head()
		reading.Go(func() {
			for got := 0; got < want[name+"/n"]; {
				<-woken
				var upTo int64
				cursor, upTo = listener.Take(cursor)
				for _, row := range bus.From(cursor.Position)[1 : upTo-cursor.Position+1] {
					if cursor = row.Cursor(); row.After.Path == name+"/n" {
						got++
					}
				}
				if upTo == last && got != want[name+"/n"] {
					t.Errorf("listener %d got %d rows of %d", i, got, want[name+"/n"])
					return
				}
			}
		})
	}
	var idle idleWaiter
	defer idle.close()
	for position := int64(2); position <= last; idle.wait() {
		var rows []*Row
		for end := min(position+random.Int64N(12), last); position <= end; position++ {
			rows = append(rows, rowAt(position, paths[position]))
		}
		bus.Publish(rows)
	}
	reading.Wait()
	cancel()
	running.Wait()
}
