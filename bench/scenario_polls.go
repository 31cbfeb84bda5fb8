package main

import "time"

func init() {
	register(scenario{
		name:    "polls-parked",
		title:   "16 writers, beside long-polls that do not see their notes",
		figures: []figure{{unit: "writes/s", ratio: 1 / flat}},
		contenders: []contender{
			{"1,000 parked", notewire, writesBesidePolls(subscribers)},
			{"none parked", notewire, writesBesidePolls(0)},
		},
	})
	const rate = 5
	register(scenario{
		name:    "polls-woken",
		title:   "from write to reader, with 1,000 readers and 5 writes/s",
		figures: latencyFigures(0),
		contenders: []contender{
			{"long-polls", notewire, func(r *run) ([]float64, error) {
				h, a, err := r.parkPolls(subscribers)
				if err != nil {
					return nil, err
				}
				return r.latency(h, a, subscribers, rate)
			}},
			{"streams", notewire, streamLatency(rate)},
		},
	})
}

// parkPolls starts a hub with n readers, each of whom polls again as soon as it is answered.
func (r *run) parkPolls(n int) (*hub, *audience, error) {
	h, err := r.startHub()
	if err != nil {
		return nil, nil, err
	}
	tokens, err := h.addReaders(n)
	if err != nil {
		return nil, nil, err
	}
	a := r.newAudience(n)
	for i, token := range tokens {
		a.follow(i, func(consume func([]byte)) error {
			return h.readFeed(token, object{"cursor": h.origin, "wait": 50}, false, consume)
		})
	}
	// A poll gives no sign of being parked, so see each answered once, and
	// leave time for the next to arrive.
	err = r.warmUp(h, a, n)
	time.Sleep(500 * time.Millisecond)
	return h, a, err
}

func writesBesidePolls(n int) func(*run) ([]float64, error) {
	return func(r *run) ([]float64, error) {
		h, a, err := r.parkPolls(n)
		if err != nil {
			return nil, err
		}
		rate, err := r.writeRate(h, func(int) string { return "private" })
		if err != nil {
			return nil, err
		}
		// The polls must still wake, and hold none of the private notes.
		return []float64{rate}, r.warmUp(h, a, n)
	}
}
