package main

import (
	"fmt"
	"time"
)

func init() {
	figures := []figure{
		{unit: "rows/s without content", ratio: 5}, {unit: "rows/s without content, read again"},
		{unit: "rows/s with content", ratio: 5}, {unit: "rows/s with content, read again"},
	}
	register(scenario{
		name:       "catch-up",
		title:      "a restricted reader pages through 20,000 changes, just after a restart",
		figures:    figures,
		contenders: each(func(r *run) ([]float64, error) { return catchUp(r, 20_000) }, notewire, pocketbase),
	})
	register(scenario{
		name:       "catch-up-far",
		title:      "the same with 80,000 changes, most of them older than those that Notewire holds in memory",
		figures:    figures,
		contenders: each(func(r *run) ([]float64, error) { return catchUp(r, 80_000) }, notewire, pocketbase),
	})
	register(scenario{
		name:  "sparse",
		title: "a reader who sees 1,000 notes, in a large hub and in one that holds no others",
		figures: []figure{
			{unit: "ms for a snapshot", lowerIsBetter: true, ratio: flat},
			{unit: "ms for the whole log", lowerIsBetter: true, ratio: flat},
			{unit: "ms for a list of 100 with a count", lowerIsBetter: true, ratio: flat},
		},
		contenders: []contender{
			{"1% of 100,000", notewire, sparse(100_000)},
			{"all of 1,000", notewire, sparse(1000)},
		},
	})
}

func catchUp(r *run, rows int) (rates []float64, err error) {
	s, err := r.start(true)
	if err != nil {
		return nil, err
	}
	tokens, err := s.addReaders(1)
	if err != nil {
		return nil, err
	}
	if err := r.seed(s.(archive), rows, inShared); err != nil {
		return nil, err
	}
	for _, content := range []bool{false, true} {
		if err := s.restart(); err != nil {
			return nil, err
		}
		first, later, err := r.repeat(func() error {
			var got tally
			if err := s.(archive).catchUp(tokens[0], content, &got); err != nil {
				return err
			}
			if err := got.checkContent(); content && err != nil {
				return err
			}
			return got.check(r.ledger.in(shared), true)
		})
		if err != nil {
			return nil, err
		}
		rates = append(rates, float64(rows)/first.Seconds(), float64(rows)/later.Seconds())
	}
	return rates, nil
}

// repeat times a read once, and then again for a while. It returns the first
// time and the mean of the later ones.
func (r *run) repeat(read func() error) (first, later time.Duration, err error) {
	var times time.Duration
	elapsed, err := r.timed(func() error {
		began := time.Now()
		err := read()
		first = time.Since(began)
		for ; err == nil && (times == 0 || time.Since(began) < r.duration/4); times++ {
			err = read()
		}
		return err
	})
	return first, (elapsed - first) / max(times, 1), err
}

func sparse(notes int) func(*run) ([]float64, error) {
	return func(r *run) (times []float64, err error) {
		h, token, err := r.startSeededHub(notes)
		if err != nil {
			return nil, err
		}
		feed := func(variables object, inOrder bool) func() error {
			return func() error {
				var got tally
				if err := h.readFeed(token, variables, false, got.scan); err != nil {
					return err
				}
				return got.check(r.ledger.in(rare), inOrder)
			}
		}
		list := func() error {
			var data struct{ Notes struct{ TotalCount int } }
			err := h.call(token, `{ notes { notes { path title } totalCount } }`, nil, &data)
			if err == nil && data.Notes.TotalCount != rareNotes {
				err = fmt.Errorf("the list counts %d notes, not %d", data.Notes.TotalCount, rareNotes)
			}
			return err
		}
		snapshot, log := feed(object{"from": "BEGINNING"}, false), feed(object{"cursor": h.origin}, true)
		for _, read := range []func() error{snapshot, log, list} {
			_, later, err := r.repeat(read)
			if err != nil {
				return nil, err
			}
			times = append(times, milliseconds(later))
		}
		return times, nil
	}
}
