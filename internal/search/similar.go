package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/notewire/notewire/note"
)

const (
	// So many of a note's terms are looked up, and so many of those compared by.
	triedTerms = 48
	keptTerms  = 16
)

// trait is a term, and how much it says of a note.
type trait struct {
	term    string
	weight  float64
	sharing []*note.Entry
}

func strongest(traits []trait, most int) []trait {
	slices.SortFunc(traits, func(a, b trait) int { return cmp.Or(cmp.Compare(b.weight, a.weight), strings.Compare(a.term, b.term)) })
	return traits[:min(len(traits), most)]
}

// Similar ranks the other readable notes by the terms that they share with one:
// those that it has often, and few others have. The Query finds those terms.
func Similar(index Index, entry *note.Entry, text Text) ([]Ranked, Query, error) {
	traits, err := traitsOf(index, entry, text)
	if err != nil {
		return nil, Query{}, err
	}
	var q Query
	scores := map[*note.Entry]float64{}
	for _, t := range traits {
		found, err := readOccurrences(index, lookup{term: t.term})
		if err != nil {
			return nil, q, err
		}
		for _, other := range t.sharing {
			// The root keeps one shared title word from outweighing many shared terms.
			scores[other] += t.weight * math.Sqrt(found.weight(other))
		}
		// A folded term may hold no word any more, as with a lone Korean vowel.
		if marked := slices.Collect(words(t.term)); len(marked) > 0 {
			q.phrases = append(q.phrases, phrase{words: marked})
		}
	}
	ranked := make([]Ranked, 0, len(scores))
	for other, score := range scores {
		ranked = append(ranked, Ranked{other, score})
	}
	return bestFirst(ranked), q, nil
}

func traitsOf(index Index, entry *note.Entry, text Text) ([]trait, error) {
	counts, named := text.counts()
	var tried []trait
	for term, count := range counts {
		if named[term] {
			count += 3
		}
		// Before the index is asked, length is the best guess at what is rare.
		if utf8.RuneCountInString(term) > 1 {
			tried = append(tried, trait{term: term, weight: (1 + math.Log(float64(count))) * float64(min(len(term), 7))})
		}
	}
	total := 0
	for range index.Notes() {
		if total++; total == common {
			break
		}
	}
	var shared []trait
	for _, t := range strongest(tried, triedTerms) {
		holding, err := index.Holding(t.term, false)
		if err != nil {
			return nil, err
		}
		t.sharing = slices.DeleteFunc(newest(index, holding), func(other *note.Entry) bool { return other.NoteID == entry.NoteID })
		if n := float64(len(t.sharing)); n > 0 {
			t.weight *= math.Log(1+(float64(total)-n+0.5)/(n+0.5)) / 7
			shared = append(shared, t)
		}
	}
	return strongest(shared, keptTerms), nil
}
