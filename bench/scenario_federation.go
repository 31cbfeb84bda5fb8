package main

import (
	"fmt"
	"slices"
)

func init() {
	for _, n := range []int{1, subscribers} {
		register(scenario{
			name:    fmt.Sprint("federation-", n),
			title:   fmt.Sprintf("from a write to subscribers (%d) on another hub, at 20 writes/s, with both hubs on one core", n),
			figures: []figure{{unit: "ms p99", lowerIsBetter: true, ratio: 3}, {unit: "ms p50", lowerIsBetter: true, ratio: 3}},
			contenders: []contender{
				{"through a kb", notewire, latencyOn(n, func(r *run) (server, error) { return r.startPair() })},
				{"on the same hub", notewire, latencyOn(n, func(r *run) (server, error) { return r.startHub() })},
			},
		})
	}
}

func latencyOn(n int, start func(*run) (server, error)) func(*run) ([]float64, error) {
	return func(r *run) ([]float64, error) {
		s, err := start(r)
		if err != nil {
			return nil, err
		}
		a, err := r.gather(s, n)
		if err != nil {
			return nil, err
		}
		return r.latency(s, a, n, 20)
	}
}

// pairedHubs is a consumer whose readers follow a provider, which takes the writes.
type pairedHubs struct {
	*hub
	consumer *hub
}

func (p pairedHubs) addReaders(n int) ([]string, error) {
	return p.consumer.addUsers("reader", slices.Repeat([]object{{"kbs": []string{"lab"}}}, n))
}

func (p pairedHubs) subscribe(token string) (*stream, error) {
	return p.consumer.client.openStream(operation(token, `subscription { noteChanges(kb: "lab") `+pageSelection(false)+` }`, nil))
}

func (r *run) startPair() (p pairedHubs, err error) {
	if p.hub, err = r.startHub(); err != nil {
		return p, err
	}
	if p.consumer, err = r.startHub(); err != nil {
		return p, err
	}
	return p, p.consumer.addKb("lab", p.hub, shared+"/**")
}
