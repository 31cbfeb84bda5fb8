package main

import (
	"fmt"
	"time"
)

func init() {
	for _, c := range []struct {
		rate int
		goal float64
	}{{200, 0.5}, {20, 0.75}} {
		register(scenario{
			name:       fmt.Sprint("latency-", c.rate),
			title:      fmt.Sprintf("from write to subscriber, with 1,000 subscribers and %d writes/s", c.rate),
			figures:    latencyFigures(c.goal),
			contenders: each(streamLatency(c.rate), notewire, centrifuge),
		})
	}
}

func latencyFigures(goal float64) []figure {
	return []figure{{unit: "ms p99", lowerIsBetter: true, ratio: goal}, {unit: "ms p50", lowerIsBetter: true}}
}

func streamLatency(rate int) func(*run) ([]float64, error) {
	return func(r *run) ([]float64, error) {
		s, err := r.start(false)
		if err != nil {
			return nil, err
		}
		a, err := r.gather(s, subscribers)
		if err != nil {
			return nil, err
		}
		return r.latency(s, a, subscribers, rate)
	}
}

// latency returns the percentiles of all deliveries to the first n subscribers.
func (r *run) latency(s server, a *audience, n, rate int) ([]float64, error) {
	if err := r.warmUp(s, a, n); err != nil {
		return nil, err
	}
	time.Sleep(r.duration / 8) // so that the first timed write meets a server at rest
	writes := max(1, int(2*r.duration.Seconds()*float64(rate)))
	sending := a.timeDeliveries(n, writes)
	_, err := r.timed(func() error {
		if err := r.pace(s, rate, writes, sending); err != nil {
			return err
		}
		return a.await(n)
	})
	if err != nil {
		return nil, err
	}
	return a.percentiles(), nil
}
