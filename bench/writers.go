package main

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	writers         = 16
	mostBurstWrites = 500_000
)

// writeOne writes a new note and waits for the acknowledgement.
func (r *run) writeOne(s server, place func(number int) string) error {
	_, n := r.ledger.next(place, noteBytes)
	return s.write(n)
}

// burst has each writer send a note as soon as its last is acknowledged, for
// the given time. It returns how many they wrote.
func (r *run) burst(s server, place func(number int) string, length time.Duration) (int, error) {
	var written atomic.Int64
	end := time.Now().Add(length)
	err := inParallel(writers, writers, func(int) error {
		for time.Now().Before(end) && written.Load() < mostBurstWrites {
			if err := r.writeOne(s, place); err != nil {
				return err
			}
			written.Add(1)
		}
		return nil
	})
	return int(written.Load()), err
}

// pace writes notes at even intervals in an open loop: a write that is due
// goes out whether or not earlier ones have been answered.
func (r *run) pace(s server, perSecond, count int, sending func(number int)) error {
	group, ctx := errgroup.WithContext(context.Background())
	began := time.Now()
	for i := 0; i < count && ctx.Err() == nil; i++ {
		time.Sleep(time.Until(began.Add(time.Duration(i) * time.Second / time.Duration(perSecond))))
		group.Go(func() error {
			number, n := r.ledger.next(inShared, noteBytes)
			sending(number)
			return s.write(n)
		})
	}
	return group.Wait()
}

// seed stores count notes in large batches.
func (r *run) seed(s archive, count int, place func(number int) string) error {
	for ; count > 0; count -= 1000 {
		batch := make([]note, min(count, 1000))
		for i := range batch {
			_, batch[i] = r.ledger.next(place, noteBytes)
		}
		if err := s.store(batch); err != nil {
			return err
		}
	}
	return nil
}
