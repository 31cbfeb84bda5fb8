package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
)

// report prints a scenario's medians and ratios, and returns a row for each goal.
func report(s scenario, results [][]sample) (goals []string) {
	var rows []string
	for f, fig := range s.figures {
		medians := make([]float64, len(results))
		for i, samples := range results {
			if len(samples) == 0 {
				continue
			}
			values := sorted(samples, func(s sample) float64 { return s.values[f] })
			medians[i] = median(values)
			row := fmt.Sprintf("%s\t%s %s\t", s.contenders[i].name, number(medians[i]), fig.unit)
			if len(values) > 1 {
				row += fmt.Sprintf("(%s to %s)", number(values[0]), number(values[len(values)-1]))
			}
			if f == 0 {
				row += "\t" + cpuUse(samples) + "\t" + samples[len(samples)-1].remark
			}
			rows = append(rows, row)
		}
		if len(results[0]) == 0 {
			continue
		}
		conclude := func(finding, goal string) {
			rows = append(rows, "  =\t"+finding+"\t"+goal)
			if goal != "" {
				goals = append(goals, fmt.Sprintf("%s\t%s %s\t%s\t%s", s.name, number(medians[0]), fig.unit, finding, goal))
			}
		}
		for i := 1; i < len(results); i++ {
			if len(results[i]) == 0 {
				continue
			}
			ratio, goal := medians[0]/medians[i], ""
			if i == 1 && fig.ratio != 0 {
				goal = fig.verdict(ratio, fig.ratio, "×")
			}
			conclude(fmt.Sprintf("%.2f× %s", ratio, s.contenders[i].name), goal)
		}
		if fig.limit != 0 {
			conclude(s.contenders[0].name, fig.verdict(medians[0], fig.limit, ""))
		}
	}
	printTable(rows)
	return goals
}

func (f figure) better(a, b float64) bool {
	if f.lowerIsBetter {
		return a < b
	}
	return a > b
}

func (f figure) verdict(value, goal float64, suffix string) string {
	bound, outcome := "at least", "MISSED"
	if f.lowerIsBetter {
		bound = "at most"
	}
	if value == goal || f.better(value, goal) {
		outcome = "met"
	}
	return fmt.Sprintf("goal %s %s%s: %s", bound, number(goal), suffix, outcome)
}

func cpuUse(samples []sample) string {
	percent := func(used func(sample) time.Duration) float64 {
		return median(sorted(samples, func(s sample) float64 { return 100 * used(s).Seconds() / s.elapsed.Seconds() }))
	}
	server := percent(func(s sample) time.Duration { return s.serverCPU })
	load := percent(func(s sample) time.Duration { return s.loadCPU })
	other := percent(func(s sample) time.Duration { return max(0, s.busy-s.serverCPU-s.loadCPU) })
	use := fmt.Sprintf("CPU: server %.0f%%, load %.0f%%, other %.0f%%", server, load, other)
	if load > 90 {
		use += " (LOAD SATURATED)"
	}
	return use
}

func sorted(samples []sample, value func(sample) float64) []float64 {
	var values []float64
	for _, s := range samples {
		values = append(values, value(s))
	}
	slices.Sort(values)
	return values
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func number(v float64) string {
	if v >= 100 {
		return humanize.Comma(int64(v + 0.5))
	}
	return fmt.Sprintf("%.3g", v)
}

func printTable(rows []string) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(table, "  "+strings.TrimRight(row, "\t"))
	}
	_ = table.Flush()
}
