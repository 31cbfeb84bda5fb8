package main

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// A scenario sets one contender beside others. To add one, call register from
// the init function of a new file.
type scenario struct {
	name, title string
	figures     []figure
	// The first is the subject. Goals are set against the second.
	contenders []contender
}

// A figure is one number that every run of a scenario yields. The first figure
// also decides Centrifuge's trial.
type figure struct {
	unit          string
	lowerIsBetter bool
	// ratio is the goal for subject ÷ baseline, and limit the goal for the
	// subject's own value. Zero means none.
	ratio, limit float64
}

// flat is how much worse than its baseline a figure may be and still count as flat.
const flat = 1.5

// A contender is one server under one load. measure returns a value for each figure.
type contender struct {
	name    string
	product *product
	measure func(*run) ([]float64, error)
}

// each sets products against each other under the same load.
func each(measure func(*run) ([]float64, error), products ...*product) []contender {
	var contenders []contender
	for _, p := range products {
		contenders = append(contenders, contender{p.name, p, measure})
	}
	return contenders
}

var scenarios []scenario

func register(s scenario) { scenarios = append(scenarios, s) }

func (s scenario) uses(p *product) bool {
	return slices.ContainsFunc(s.contenders, func(c contender) bool { return c.product == p && wanted(c) })
}

func wanted(c contender) bool {
	return slices.Contains(strings.Split(*serversFlag, ","), c.product.name)
}

// chooseScenarios returns the scenarios that the flags ask for, with those
// that involve a peer first.
func chooseScenarios(patterns string, servers []string) ([]scenario, error) {
	for _, name := range servers {
		if !slices.ContainsFunc(products, func(p *product) bool { return p.name == name }) {
			return nil, fmt.Errorf("no server is called %q; choose from notewire, centrifuge and pocketbase", name)
		}
	}
	if patterns == "" {
		patterns = "*"
	}
	named := map[string]bool{}
	for pattern := range strings.SplitSeq(patterns, ",") {
		found := false
		for _, s := range scenarios {
			if ok, _ := path.Match(pattern, s.name); ok {
				named[s.name], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("no scenario is called %q; see -list", pattern)
		}
	}
	var compared, alone []scenario
	for _, s := range scenarios {
		switch {
		case !named[s.name] || !slices.ContainsFunc(s.contenders, wanted):
		case slices.ContainsFunc(s.contenders, func(c contender) bool { return c.product != notewire }):
			compared = append(compared, s)
		default:
			alone = append(alone, s)
		}
	}
	return append(compared, alone...), nil
}

// compare runs the contenders in turn, round after round. It returns each
// one's samples, and none for one that the flags leave out.
func (s scenario) compare() ([][]sample, error) {
	tunings := make([]tuning, len(s.contenders))
	for i, c := range s.contenders {
		if c.product == centrifuge && wanted(c) {
			var err error
			if tunings[i], err = tune(s, c); err != nil {
				return nil, err
			}
		}
	}
	results := make([][]sample, len(s.contenders))
	for round := range *runsFlag {
		for i, c := range s.contenders {
			if !wanted(c) {
				continue
			}
			r := &run{product: c.product, tuning: tunings[i], duration: *durationFlag}
			if round == 0 && i == 0 && c.product == notewire && *profileFlag != "" {
				r.profile = s.name
			}
			got, err := r.sample(c)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			results[i] = append(results[i], got)
		}
	}
	return results, nil
}
