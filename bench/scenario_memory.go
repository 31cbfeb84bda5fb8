package main

import (
	"fmt"
	"time"
)

func init() {
	for _, n := range []int{1000, 10_000} {
		register(scenario{
			name:       fmt.Sprintf("memory-%dk", n/1000),
			title:      fmt.Sprintf("growth in resident size for each of %s idle streams", number(float64(n))),
			figures:    []figure{{unit: "KiB/stream", lowerIsBetter: true, ratio: 0.5}},
			contenders: each(idleMemory(n), notewire, centrifuge),
		})
	}
}

func idleMemory(n int) func(*run) ([]float64, error) {
	// The first streams load code and fill pools that later ones share.
	const early = 50
	return func(r *run) ([]float64, error) {
		s, err := r.start(false)
		if err != nil {
			return nil, err
		}
		tokens, err := s.addReaders(n + early)
		if err != nil {
			return nil, err
		}
		if err := s.restart(); err != nil {
			return nil, err
		}
		if err := r.newAudience(early).subscribe(s, tokens[n:]); err != nil {
			return nil, err
		}
		before, _, err := resident(s.pid())
		if err != nil {
			return nil, err
		}
		a := r.newAudience(n)
		var after float64
		_, err = r.timed(func() (err error) {
			if err := a.subscribe(s, tokens[:n]); err != nil {
				return err
			}
			time.Sleep(r.duration / 2)
			after, _, err = resident(s.pid())
			return err
		})
		if err != nil {
			return nil, err
		}
		// A stream counts only if it still delivers.
		return []float64{(after - before) / float64(n) / 1024}, r.warmUp(s, a, n)
	}
}
