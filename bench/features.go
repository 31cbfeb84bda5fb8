package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	featuresFlag = flag.String("features", "", "time the features whose names match this `regexp`, such as . or ^search, and run no scenario")
	notesFlag    = flag.Int("notes", 100_000, "with -features, the size of the large hub")
	samplesFlag  = flag.String("samples", "", "with -features, a `folder` of markdown whose copies are most of the notes")
	keepFlag     = flag.String("keep", "", "with -features, a `folder` that keeps the loaded hubs for later runs")
)

// A column is an interface and a reader.
type column struct {
	title, user string
	text        func(feature) string
}

func byGraphQL(f feature) string { return f.graphql }

var columns = []column{
	{"GraphQL", "admin", byGraphQL},
	{"As a narrow user", "narrow", byGraphQL},
	{"As a wide user", "wide", byGraphQL},
	{"Command line", "admin", func(f feature) string { return f.cli }},
	{"MCP", "admin", func(f feature) string { return f.mcp }},
}

// A featureTable has, for each row and column, a value for each size.
type featureTable struct {
	rows  []string
	cells map[string][][]string
}

func (t *featureTable) add(row string, column int, value string) {
	if t.cells[row] == nil {
		t.rows, t.cells[row] = append(t.rows, row), make([][]string, len(columns)+1)
	}
	t.cells[row][column] = append(t.cells[row][column], value)
}

func (t *featureTable) print() {
	fmt.Printf("\nMilliseconds at %d / %s notes\n\n| Feature |", projectNotes, number(float64(*notesFlag)))
	for _, c := range columns {
		fmt.Printf(" %s |", c.title)
	}
	fmt.Printf(" First call |\n|---|%s\n", strings.Repeat("--:|", len(columns)+1))
	for _, row := range t.rows {
		fmt.Printf("| %s |", row)
		for _, values := range t.cells[row] {
			fmt.Printf(" %s |", strings.Join(values, " / "))
		}
		fmt.Println()
	}
}

// timeFeatures times the chosen features on a small and a large hub, and prints one table.
func timeFeatures() error {
	chosen, err := regexp.Compile(*featuresFlag)
	if err != nil {
		return err
	}
	table := &featureTable{cells: map[string][][]string{}}
	for _, notes := range []int{projectNotes, *notesFlag} {
		_, failed := new(run).sample(contender{measure: func(r *run) ([]float64, error) {
			return nil, r.timeFeaturesAt(notes, chosen, table)
		}})
		err = errors.Join(err, failed)
	}
	table.print()
	return err
}

func (r *run) timeFeaturesAt(notes int, chosen *regexp.Regexp, table *featureTable) error {
	record := func(name string, value float64) { table.add(name, 0, number(value)) }
	samples, err := readSamples(*samplesFlag)
	if err != nil {
		return err
	}
	dir := filepath.Join(cmp.Or(*keepFlag, scratch), strconv.Itoa(notes))
	if _, err := os.Stat(filepath.Join(dir, "data")); err != nil {
		if err := r.load(dir, notes, samples, record); err != nil {
			return err
		}
	}
	h, err := r.startFeatureHub(dir, commonWords(samples), record)
	if err != nil {
		return err
	}
	var failures error
	for _, f := range features {
		for i, c := range columns {
			if !chosen.MatchString(f.name) || c.text(f) == "" || f.admin && c.user != "admin" {
				continue
			}
			times, err := h.timeOften(f, c)
			if err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s, %s, %d notes: %w", f.name, c.title, notes, err))
				table.add(f.name, i, "FAILED")
				continue
			}
			if i == 0 {
				table.add(f.name, len(columns), number(times[0]))
			}
			table.add(f.name, i, number(median(times)))
		}
	}
	_, peak, err := resident(h.pid())
	record("hub: MB resident at the peak", peak/1e6)
	return errors.Join(failures, err)
}

// timeOften makes 11 calls of a quick feature, 3 of a slow one, and one of what takes seconds.
func (h *featureHub) timeOften(f feature, c column) (times []float64, err error) {
	for began := time.Now(); ; {
		took, err := h.time(f, c)
		times = append(times, took)
		spent := time.Since(began)
		if err != nil || f.once || len(times) == 11 || len(times) >= 3 && spent > 100*time.Millisecond || spent > 2*time.Second {
			return times, err
		}
	}
}
