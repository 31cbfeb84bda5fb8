package main

import "time"

func init() {
	register(scenario{
		name:    "stalled",
		title:   "from write to 1,000 healthy subscribers at 200 writes/s, beside one that reads nothing",
		figures: latencyFigures(flat),
		contenders: []contender{
			{"one stalled", notewire, besideStalled(true)},
			{"none stalled", notewire, besideStalled(false)},
		},
	})
}

func besideStalled(stall bool) func(*run) ([]float64, error) {
	const extra = subscribers // the index of the reader who may stall
	return func(r *run) ([]float64, error) {
		h, err := r.startHub()
		if err != nil {
			return nil, err
		}
		tokens, err := h.addReaders(subscribers + 1)
		if err != nil {
			return nil, err
		}
		a := r.newAudience(len(tokens))
		if err := a.subscribe(h, tokens[:extra]); err != nil {
			return nil, err
		}
		opened, err := h.openStream(tokens[extra], nil, true)
		if err != nil {
			return nil, err
		}
		if !stall {
			a.follow(extra, opened.read)
		}
		// The server feels a stall only once the socket is full, at 4 MiB by
		// Linux's defaults. This is twice that.
		for range 16 {
			_, large := r.ledger.next(func(int) string { return ownFolder(extra) }, 512<<10)
			if err := h.write(large); err != nil {
				return nil, err
			}
		}
		time.Sleep(time.Second) // for the hub to finish with the large notes

		percentiles, err := r.latency(h, a, subscribers, 200)
		if err != nil {
			return nil, err
		}
		// The stalled reader must have lost nothing.
		if stall {
			a.follow(extra, opened.read)
		}
		return percentiles, a.awaitAll()
	}
}
