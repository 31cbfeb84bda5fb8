package main

func init() {
	register(scenario{
		name:    "reconnect",
		title:   "after a restart, streams reconnect all at once from a cursor 2,000 changes old",
		figures: []figure{{unit: "deliveries/s", ratio: 1 / flat}, {unit: "MB resident at the peak", lowerIsBetter: true}},
		contenders: []contender{
			{"1,000 streams", notewire, reconnect(subscribers)},
			{"100 streams", notewire, reconnect(100)},
		},
	})
}

func reconnect(n int) func(*run) ([]float64, error) {
	const missed = 2000
	return func(r *run) ([]float64, error) {
		h, err := r.startHub()
		if err != nil {
			return nil, err
		}
		tokens, err := h.addReaders(n)
		if err != nil {
			return nil, err
		}
		if err := r.seed(h, missed, inShared); err != nil {
			return nil, err
		}
		if err := h.restart(); err != nil {
			return nil, err
		}
		a := r.newAudience(n)
		elapsed, err := r.timed(func() error {
			err := inParallel(n, n, func(i int) error {
				opened, err := h.openStream(tokens[i], h.origin, false)
				if err == nil {
					a.follow(i, opened.read)
				}
				return err
			})
			if err != nil {
				return err
			}
			return a.awaitAll()
		})
		if err != nil {
			return nil, err
		}
		_, peak, err := resident(h.pid())
		return []float64{float64(n) * missed / elapsed.Seconds(), peak / 1e6}, err
	}
}
