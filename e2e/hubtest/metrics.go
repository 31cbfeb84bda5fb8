package hubtest

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
)

// Metrics returns the hub's samples, by their name and labels as printed.
func (h *Hub) Metrics(t testing.TB) map[string]float64 {
	t.Helper()
	response := Fetch(t, http.MethodGet, h.URL+"/metrics", "Authorization", "Bearer "+h.Key)
	if response.Status != http.StatusOK {
		t.Fatalf("no metrics in %s", response)
	}
	samples := map[string]float64{}
	for line := range strings.Lines(response.Body) {
		if cut := strings.LastIndexByte(line, ' '); line[0] != '#' {
			samples[line[:cut]] = must(strconv.ParseFloat(strings.TrimSpace(line[cut:]), 64))
		}
	}
	return samples
}

// AwaitMetric waits until a sample has a value.
func (h *Hub) AwaitMetric(t testing.TB, sample string, want float64) {
	t.Helper()
	Eventually(t, sample+" is "+strconv.FormatFloat(want, 'f', -1, 64), func() bool {
		got, shown := h.Metrics(t)[sample]
		return shown && got == want
	})
}
