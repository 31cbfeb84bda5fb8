package main

const subscribers = 1000

func init() {
	register(scenario{
		name:       "burst",
		title:      "1,000 subscribers, each with a different access, and 16 writers",
		figures:    []figure{{unit: "deliveries/s", ratio: 3}},
		contenders: each(fanOut(false), notewire, centrifuge, pocketbase),
	})
	register(scenario{
		name:    "content",
		title:   "the burst, with each note's title and text in every delivery",
		figures: []figure{{unit: "deliveries/s"}},
		contenders: append(each(fanOut(true), notewire, centrifuge),
			contender{"notewire without content", notewire, fanOut(false)}),
	})
	register(scenario{
		name:    "disjoint",
		title:   "subscribers on disjoint folders, so that each write has one reader",
		figures: []figure{{unit: "writes/s", ratio: 1 / flat}},
		contenders: []contender{
			{"10,000 subscribers", notewire, disjoint(10_000)},
			{"100 subscribers", notewire, disjoint(100)},
		},
	})
}

func fanOut(content bool) func(*run) ([]float64, error) {
	return func(r *run) ([]float64, error) {
		rate, err := r.deliveredWrites(subscribers, content, inShared)
		return []float64{rate * subscribers}, err
	}
}

func disjoint(n int) func(*run) ([]float64, error) {
	return func(r *run) ([]float64, error) {
		rate, err := r.deliveredWrites(n, false, func(number int) string { return ownFolder(number % n) })
		return []float64{rate}, err
	}
}

// deliveredWrites returns a burst's writes a second, from the first write
// until the last of n subscribers has the last change.
func (r *run) deliveredWrites(n int, content bool, place func(int) string) (float64, error) {
	s, err := r.start(content)
	if err != nil {
		return 0, err
	}
	a, err := r.gather(s, n)
	if err != nil {
		return 0, err
	}
	if err := r.warmUp(s, a, n); err != nil {
		return 0, err
	}
	var written int
	elapsed, err := r.timed(func() (err error) {
		if written, err = r.burst(s, place, r.duration); err != nil {
			return err
		}
		return a.awaitAll()
	})
	for i := 0; i < n && content && err == nil; i++ {
		got := a.tallyOf(i)
		err = got.checkContent()
	}
	return float64(written) / elapsed.Seconds(), err
}

// warmUp takes a few notes all the way to the first n subscribers.
func (r *run) warmUp(s server, a *audience, n int) error {
	for range 3 {
		if err := r.writeOne(s, inShared); err != nil {
			return err
		}
	}
	return a.await(n)
}
