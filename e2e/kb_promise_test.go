package e2e

import (
	"fmt"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestThePromiseHoldsThroughAKb(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w, _ := newWorld(t, 10+seed)
			a := hubtest.Start(t, "--heartbeat", "20ms")
			invite := hubtest.Query[hubtest.Invite](t, w.hub.Admin, `mutation { rotatePeer(name: "peer") { invite } }`, nil)
			a.Admin.Do(t, addKb, vars{"name": "lab", "invite": invite.Invite}).OK(t)
			lab := kbReader{a.Admin}
			var keepers []*keeper
			// Two streams of each filter share a relay, and fall out of step as they reconnect.
			for _, filter := range []vars{nil, {"excludePatterns": []string{"b/**"}}, {"types": []string{"task"}}} {
				for _, streams := range []bool{false, true, true} {
					keepers = append(keepers, &keeper{name: "peer", streams: streams, Mirror: hubtest.Mirror{Filter: filter}})
				}
			}
			for step := range 150 {
				w.change().run(t, w)
				switch step {
				case 60:
					w.hub.Kill()
					w.hub.Restart(t)
				case 110:
					a.Kill()
					a.Restart(t)
					for _, k := range keepers {
						k.disconnect()
					}
				}
				for range 3 {
					switch k := pick(w.random, keepers); {
					case !k.streams:
						f := k.Feed()
						f.Limit = 1 + w.random.IntN(4)
						page := lab.poll(t, f)
						k.Apply(page)
						w.checkPage(t, k, page)
					case w.random.IntN(4) == 0:
						k.disconnect()
					default:
						k.streamFromKb(t, w, lab)
					}
				}
			}
			for _, k := range keepers {
				if k.streams {
					k.streamFromKb(t, w, lab)
				}
				// Whatever a stream has not delivered yet must follow from its cursor.
				lab.catchUp(t, &k.Mirror)
				hubtest.SameNotes(t, k.Notes, w.visible(k))
			}
		})
	}
}

// streamFromKb reads until the copy is right. A kb's stream does not tell when it has reached the head.
func (k *keeper) streamFromKb(t *testing.T, w *world, lab kbReader) {
	if k.stream == nil {
		k.stream = lab.subscribe(t, k.Feed())
	}
	streamUntil(t, k.stream, &k.Mirror, w.visible(k))
}
