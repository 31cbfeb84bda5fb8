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
func Similar(index Index, entry *note.Entry, text Text) (Ranking, Query, error) {
	traits := likelyTraits(text)
	lookups := make([]Lookup, len(traits))
	for i, t := range traits {
		lookups[i].term = t.term
	}
	index, err := catchUp(index, lookups)
	if err == nil {
		traits, err = sharedTraits(index, entry, traits)
	}
	if err != nil {
		return Ranking{}, Query{}, err
	}
	var q Query
	scores := map[*note.Entry]float64{}
	for _, t := range traits {
		found, err := readOccurrences(index, Lookup{term: t.term})
		if err != nil {
			return Ranking{}, q, err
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
	return newRanking(ranked), q, nil
}

// likelyTraits asks no index, so it takes length for the best guess at what is rare.
func likelyTraits(text Text) []trait {
	var traits []trait
	for term, u := range text.uses(nil) {
		if u.named {
			u.count += 3
		}
		if utf8.RuneCountInString(term) > 1 {
			traits = append(traits, trait{term: term, weight: (1 + math.Log(float64(u.count))) * min(float64(len(term))/7, 1)})
		}
	}
	return strongest(traits, triedTerms)
}

// sharedTraits weighs traits by how few other notes have them.
func sharedTraits(index Index, entry *note.Entry, traits []trait) ([]trait, error) {
	total := 0
	for range index.Notes() {
		if total++; total == common {
			break
		}
	}
	var shared []trait
	for _, t := range traits {
		sharing, err := newestWith(index, t.term)
		if err != nil {
			return nil, err
		}
		t.sharing = slices.DeleteFunc(sharing, func(other *note.Entry) bool { return other.NoteID == entry.NoteID })
		if n := float64(len(t.sharing)); n > 0 {
			t.weight *= math.Log(1 + (float64(total)-n+0.5)/(n+0.5))
			shared = append(shared, t)
		}
	}
	return strongest(shared, keptTerms), nil
}

// newestWith reads all versions with a term only if too few of the newest are readable.
func newestWith(index Index, term string) (entries []*note.Entry, _ error) {
	const mostlyEnough = common + common/2
	for _, limit := range []int{mostlyEnough, 0} {
		holding, err := index.Holding(Lookup{term: term, Newest: limit})
		if err != nil {
			return nil, err
		}
		if entries = newest(index, holding); len(entries) == common || holding.GetCardinality() < mostlyEnough {
			break
		}
	}
	return entries, nil
}
