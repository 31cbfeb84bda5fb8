package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

func init() {
	register(scenario{
		name:  "search",
		title: "one reader searches for a page of 20 hits with snippets",
		figures: []figure{
			{unit: "ms at p95 for a word in 50 notes", lowerIsBetter: true, ratio: 10},
			{unit: "ms at p95 for the same by a reader of 1,000 notes", lowerIsBetter: true, ratio: 10},
			{unit: "ms at p95 for one of the commonest words", lowerIsBetter: true},
			{unit: "ms at p95 for that word by a reader of 1,000 notes", lowerIsBetter: true},
			{unit: "ms at p95 for a rare and a common word", lowerIsBetter: true},
			{unit: "ms at p95 for similar notes", lowerIsBetter: true},
			{unit: "ms for the commonest word, the first time", lowerIsBetter: true},
			{unit: "ms for a search before the notes are indexed", lowerIsBetter: true},
			{unit: "notes/s indexed, from the start of that search"},
			{unit: "MB resident at the peak", lowerIsBetter: true},
		},
		contenders: []contender{
			{"100,000 notes", notewire, searchAmong(100_000)},
			{"1,000 notes", notewire, searchAmong(1000)},
		},
	})
}

const (
	searchPage = 20
	// Each planted word is in rareNotes/plantedWords notes.
	plantedWords = 20
)

func planted(i int) string { return fmt.Sprintf("planted%02d", i%plantedWords) }

// commonest returns the words of three letters or more that the start of a text uses most.
func commonest(text string, n int) []string {
	counts := map[string]int{}
	var words []string
	for _, word := range regexp.MustCompile(`\pL{3,}`).FindAllString(text[:min(len(text), 100_000)], -1) {
		if counts[word]++; counts[word] == 1 {
			words = append(words, word)
		}
	}
	slices.SortStableFunc(words, func(a, b string) int { return counts[b] - counts[a] })
	return words[:n]
}

func searchAmong(notes int) func(*run) ([]float64, error) {
	return func(r *run) (figures []float64, err error) {
		h, narrow, err := r.startSeededHub(notes)
		if err != nil {
			return nil, err
		}
		// The rare notes get a planted word each, so that both sizes have the same hits.
		paths, edits := make([]string, rareNotes), make([]object, rareNotes)
		for i := range edits {
			paths[i] = fmt.Sprintf("%s/%c%0*d.md", rare, marker, numberDigits, i*(notes/rareNotes))
			edits[i] = object{"append": object{"path": paths[i], "text": "\n\n" + planted(i)}}
		}
		if err := h.call(h.writer, `mutation($edits: [NoteEdit!]!) { updateNotes(edits: $edits) { cursor } }`, object{"edits": edits}, nil); err != nil {
			return nil, err
		}
		first, err := r.timed(func() error { return h.search(h.writer, planted(0)) })
		if err != nil {
			return nil, err
		}
		indexing, err := r.timed(h.awaitIndex)
		if err != nil {
			return nil, err
		}
		common := commonest(prose(), 5)
		cold, err := r.timed(func() error { return h.search(h.writer, common[0]) })
		if err != nil {
			return nil, err
		}
		for _, ask := range []func(i int) error{
			func(i int) error { return h.search(h.writer, planted(i)) },
			func(i int) error { return h.search(narrow, planted(i)) },
			func(i int) error { return h.search(h.writer, common[i%len(common)]) },
			func(i int) error { return h.search(narrow, common[i%len(common)]) },
			func(i int) error { return h.search(h.writer, common[0]+" "+planted(i)) },
			func(i int) error {
				return h.findPage(h.writer, `query($q: String!, $n: Int!) { hits: similarNotes(path: $q, first: $n) { note { path } snippet } }`, paths[i%len(paths)])
			},
		} {
			p95, err := r.slowTail(ask)
			if err != nil {
				return nil, err
			}
			figures = append(figures, p95)
		}
		_, peak, err := resident(h.pid())
		return append(figures, milliseconds(cold), milliseconds(first), float64(notes)/(first+indexing).Seconds(), peak/1e6), err
	}
}

func (h *hub) search(token, words string) error {
	return h.findPage(token, `query($q: String!, $n: Int!) { search(query: $q, first: $n) { hits { note { path } snippet } } }`, words)
}

// findPage fails unless a query gives a full page of hits, each with a match marked.
func (h *hub) findPage(token, query, argument string) error {
	type page struct{ Hits []struct{ Snippet string } }
	var data struct {
		page
		Search page
	}
	if err := h.call(token, query, object{"q": argument, "n": searchPage}, &data); err != nil {
		return err
	}
	marked := 0
	for _, hit := range append(data.Hits, data.Search.Hits...) {
		if strings.Contains(hit.Snippet, "<mark>") {
			marked++
		}
	}
	if marked != searchPage {
		return fmt.Errorf("%q gives %d marked hits, not %d", argument, marked, searchPage)
	}
	return nil
}

// slowTail asks for a while, and at least 20 times. It returns the 95th percentile in milliseconds.
func (r *run) slowTail(ask func(i int) error) (float64, error) {
	var times []time.Duration
	_, err := r.timed(func() error {
		for began := time.Now(); len(times) < 20 || time.Since(began) < r.duration/4; {
			asked := time.Now()
			if err := ask(len(times)); err != nil {
				return err
			}
			times = append(times, time.Since(asked))
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	slices.Sort(times)
	return milliseconds(times[(len(times)*95+99)/100-1]), nil
}
