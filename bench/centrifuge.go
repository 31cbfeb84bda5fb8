package main

import (
	"fmt"
	"strings"
	"time"
)

type centrifugeServer struct{ *process }

func (r *run) startCentrifuge(content bool) (server, error) {
	dir, err := r.folder()
	if err != nil {
		return nil, err
	}
	p, err := r.launch(dir, binary(centrifuge.name), "-data", dir, fmt.Sprint("-content=", content),
		"-write-delay", r.tuning.delay.String(), fmt.Sprint("-write-timer=", r.tuning.timer))
	r.result.remark = "WriteDelay " + r.tuning.String()
	return centrifugeServer{p}, err
}

func (centrifugeServer) addReaders(n int) ([]string, error) { return make([]string, n), nil }

func (c centrifugeServer) subscribe(string) (*stream, error) {
	return c.client.openStream(request{target: "/stream", body: []byte(`{"id":1,"connect":{}}`), unchunked: true})
}

func (c centrifugeServer) write(n note) error {
	_, err := c.client.do(request{target: "/publish", body: encode(n)})
	return err
}

// A tuning is Centrifuge's WriteDelay and WriteWithTimer.
type tuning struct {
	delay time.Duration
	timer bool
}

func (t tuning) String() string {
	if t.timer {
		return t.delay.String() + "+timer"
	}
	return t.delay.String()
}

// tune finds Centrifuge's best setting for a scenario: a short run at each
// delay, then in timer mode at the best delay that allows it and at the longest.
func tune(s scenario, c contender) (tuning, error) {
	if *writeDelayFlag != "" {
		text, timer := strings.CutSuffix(*writeDelayFlag, "+timer")
		delay, err := time.ParseDuration(text)
		return tuning{delay, timer}, err
	}
	fig := s.figures[0]
	scores := map[tuning]float64{}
	fmt.Printf("  WriteDelay trial, %s:", fig.unit)
	defer fmt.Println()
	best := func(candidates ...tuning) (winner tuning, err error) {
		for i, t := range candidates {
			if _, tried := scores[t]; !tried {
				got, err := (&run{product: centrifuge, tuning: t, duration: *durationFlag / 2}).sample(c)
				if err != nil {
					return t, fmt.Errorf("centrifuge at %s: %w", t, err)
				}
				scores[t] = got.values[0]
				fmt.Printf("  %s %s", t, number(scores[t]))
			}
			if i == 0 || fig.better(scores[t], scores[winner]) {
				winner = t
			}
		}
		return winner, nil
	}
	const ms = time.Millisecond
	delayed, err := best(tuning{delay: 5 * ms}, tuning{delay: 20 * ms}, tuning{delay: 50 * ms}, tuning{delay: 100 * ms})
	if err != nil {
		return delayed, err
	}
	return best(tuning{}, delayed, tuning{delayed.delay, true}, tuning{100 * ms, true})
}
