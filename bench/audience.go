package main

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"
)

// An audience is a run's subscribers. Subscriber i must get the notes of the
// shared folder and of own folder i.
type audience struct {
	run *run

	mu          sync.Mutex
	subscribers []tally
	arrival     time.Time // of the bytes being scanned
	sent        map[int]time.Time
	latencies   []time.Duration
}

func (r *run) newAudience(size int) *audience {
	return &audience{run: r, subscribers: make([]tally, size)}
}

// gather makes n readers, each with a different access, and opens a stream for each.
func (r *run) gather(s server, n int) (*audience, error) {
	tokens, err := s.addReaders(n)
	if err != nil {
		return nil, err
	}
	a := r.newAudience(n)
	return a, a.subscribe(s, tokens)
}

// subscribe opens the streams of the first subscribers, a few at a time.
func (a *audience) subscribe(s server, tokens []string) error {
	return inParallel(len(tokens), 50, func(i int) error {
		opened, err := s.subscribe(tokens[i])
		if err == nil {
			a.follow(i, opened.read)
		}
		return err
	})
}

// follow gives subscriber i all that read produces, until its connection closes.
func (a *audience) follow(i int, read func(consume func([]byte)) error) {
	t := &a.subscribers[i]
	go func() {
		err := read(func(data []byte) {
			a.mu.Lock()
			defer a.mu.Unlock()
			a.arrival = time.Now()
			before := t.count
			if t.scan(data); t.count == before && t.err == nil {
				t.err = refusal(data)
			}
		})
		a.mu.Lock()
		defer a.mu.Unlock()
		t.err = cmp.Or(t.err, fmt.Errorf("ended after %d changes: %w", t.count, err))
	}()
}

// await waits until the first n subscribers have every note written so far,
// and checks that each got its own notes, once and in order.
func (a *audience) await(n int) error {
	deadline := time.Now().Add(patience)
	late := 0
	for i := range n {
		want := a.run.ledger.in(shared, ownFolder(i))
		got := a.tallyOf(i)
		for ; got.count < want.count && got.err == nil && time.Now().Before(deadline); got = a.tallyOf(i) {
			time.Sleep(time.Millisecond)
		}
		if err := got.check(want, !a.run.product.unordered); err != nil {
			return fmt.Errorf("subscriber %d: %w", i, err)
		}
		late += got.outOfOrder
	}
	if late > 0 {
		a.run.result.remark = fmt.Sprintf("%d deliveries out of order", late)
	}
	return nil
}

func (a *audience) awaitAll() error { return a.await(len(a.subscribers)) }

func (a *audience) tallyOf(i int) tally {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.subscribers[i]
}

// timeDeliveries starts to record the latency of each delivery to the first n
// subscribers. Writers call the result just before they send a note.
func (a *audience) timeDeliveries(n, writes int) (sending func(number int)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.sent, a.latencies = map[int]time.Time{}, make([]time.Duration, 0, n*writes)
	for i := range n {
		a.subscribers[i].onChange = func(number int) {
			a.latencies = append(a.latencies, a.arrival.Sub(a.sent[number]))
		}
	}
	return func(number int) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.sent[number] = time.Now()
	}
}

// percentiles returns the 99th and the 50th of the latencies, in milliseconds.
func (a *audience) percentiles() []float64 {
	a.mu.Lock()
	defer a.mu.Unlock()
	slices.Sort(a.latencies)
	at := func(percent int) float64 { return milliseconds(a.latencies[len(a.latencies)*percent/100]) }
	return []float64{at(99), at(50)}
}
