package main

import (
	"errors"
	"sync/atomic"
)

const nodeWritesPerSecond = 50

func init() {
	register(scenario{
		name:    "nodes-latency",
		title:   "from write to subscriber on PostgreSQL, with 100 subscribers and 50 writes/s",
		figures: []figure{{unit: "ms p99", lowerIsBetter: true, ratio: 3}, {unit: "ms p50", lowerIsBetter: true, ratio: 3}},
		contenders: []contender{
			{"across nodes", notewire, nodeLatency(1)},
			{"within a node", notewire, nodeLatency(0)},
		},
	})
	register(scenario{
		name:    "nodes-queries",
		title:   "statements that PostgreSQL runs for each write, whose text goes to subscribers on another node",
		figures: []figure{{unit: "statements/write", lowerIsBetter: true, ratio: 1.1}},
		contenders: []contender{
			{"1,000 subscribers", notewire, nodeStatements(1000)},
			{"1 subscriber", notewire, nodeStatements(1)},
		},
	})
	register(scenario{
		name:    "nodes-writes",
		title:   "acknowledged writes from 16 writers on PostgreSQL, with fsync",
		figures: []figure{{unit: "writes/s"}},
		contenders: []contender{
			{"3 nodes", notewire, nodeWrites(3)},
			{"1 node", notewire, nodeWrites(1)},
		},
	})
}

// nodeLatency writes on the first of two nodes, and subscribes on the one given.
func nodeLatency(subscribed int) func(*run) ([]float64, error) {
	return func(r *run) ([]float64, error) {
		nodes, _, err := r.startNodes(2)
		if err != nil {
			return nil, err
		}
		a, err := r.gather(nodes[subscribed], 100)
		if err != nil {
			return nil, err
		}
		return r.latency(nodes[0], a, 100, nodeWritesPerSecond)
	}
}

func nodeStatements(readers int) func(*run) ([]float64, error) {
	return func(r *run) ([]float64, error) {
		nodes, db, err := r.startNodes(2)
		if err != nil {
			return nil, err
		}
		nodes[1].content = true
		a, err := r.gather(nodes[1], readers)
		if err != nil {
			return nil, err
		}
		// Each write is delivered before the next, so that none shares another's statements.
		const writes = 100
		before, errBefore := db.statements()
		_, err = r.timed(func() (err error) {
			for i := 0; i < writes && err == nil; i++ {
				err = errors.Join(r.writeOne(nodes[0], inShared), a.awaitAll())
			}
			return err
		})
		after, errAfter := db.statements()
		return []float64{(after - before) / writes}, errors.Join(err, errBefore, errAfter)
	}
}

// balancer hands each write to the next node.
type balancer struct {
	*hub
	nodes []*hub
	turn  atomic.Int64
}

func (b *balancer) write(n note) error { return b.nodes[int(b.turn.Add(1))%len(b.nodes)].write(n) }

func nodeWrites(count int) func(*run) ([]float64, error) {
	return func(r *run) ([]float64, error) {
		nodes, _, err := r.startNodes(count)
		if err != nil {
			return nil, err
		}
		tokens, err := nodes[0].addReaders(1)
		if err != nil {
			return nil, err
		}
		rate, err := r.writeRate(&balancer{hub: nodes[0], nodes: nodes}, inShared)
		if err != nil {
			return nil, err
		}
		var stored tally
		if err := nodes[0].catchUp(tokens[0], false, &stored); err != nil {
			return nil, err
		}
		return []float64{rate}, stored.check(r.ledger.in(shared), true)
	}
}
