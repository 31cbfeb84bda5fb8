package main

import "time"

func init() {
	register(scenario{
		name:       "writes",
		title:      "acknowledged writes from 16 writers (Notewire with fsync, PocketBase without)",
		figures:    []figure{{unit: "writes/s", ratio: 2}},
		contenders: each(acknowledgedWrites, notewire, pocketbase),
	})
	register(scenario{
		name:    "one-write",
		title:   "one write at a time, to a large hub and to a small one",
		figures: []figure{{unit: "ms p50", lowerIsBetter: true, ratio: flat}, {unit: "ms mean", lowerIsBetter: true, ratio: flat}},
		contenders: []contender{
			{"100,000 notes", notewire, oneWrite(100_000)},
			{"1,000 notes", notewire, oneWrite(1000)},
		},
	})
}

func acknowledgedWrites(r *run) ([]float64, error) {
	s, err := r.start(false)
	if err != nil {
		return nil, err
	}
	tokens, err := s.addReaders(1)
	if err != nil {
		return nil, err
	}
	rate, err := r.writeRate(s, inShared)
	if err != nil {
		return nil, err
	}
	var stored tally
	if err := s.(archive).catchUp(tokens[0], false, &stored); err != nil {
		return nil, err
	}
	return []float64{rate}, stored.check(r.ledger.in(shared), true)
}

// writeRate returns a burst's acknowledged writes a second, after a short warm-up.
func (r *run) writeRate(s server, place func(int) string) (float64, error) {
	if _, err := r.burst(s, place, r.duration/10); err != nil {
		return 0, err
	}
	var written int
	elapsed, err := r.timed(func() (err error) {
		written, err = r.burst(s, place, r.duration)
		return err
	})
	return float64(written) / elapsed.Seconds(), err
}

func oneWrite(notes int) func(*run) ([]float64, error) {
	return func(r *run) ([]float64, error) {
		h, _, err := r.startSeededHub(notes)
		if err != nil {
			return nil, err
		}
		// Few enough that the small hub stays small.
		times := make([]float64, 500)
		elapsed, err := r.timed(func() error {
			for i := range times {
				began := time.Now()
				if err := r.writeOne(h, inShared); err != nil {
					return err
				}
				times[i] = milliseconds(time.Since(began))
			}
			return nil
		})
		return []float64{median(times), milliseconds(elapsed) / float64(len(times))}, err
	}
}
