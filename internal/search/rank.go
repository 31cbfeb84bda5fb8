package search

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/notewire/notewire/note"
)

// Ranking is BM25, with a note's size for its length.
const (
	saturation   = 1.2
	lengthEffect = 0.6
	usualSize    = 2000
	// titleWeight is more than any count in the text can reach.
	titleWeight = 2.5
	// prefixWeight is for a note that has only a longer word than the one typed.
	prefixWeight = 0.5
	// A term in this many notes is common, and more need not be counted.
	common = 2000
)

// Index is the search index as one reader sees it.
type Index interface {
	// Holding returns, in rising order, the versions that have a key, or with prefix
	// one that starts so. Not all of them need be readable. The list is not changed.
	Holding(key string, prefix bool) ([]int64, error)
	// Readable returns the note whose present version this is, if the reader may see it.
	Readable(version int64) *note.Entry
	// Notes yields all that the reader may see.
	Notes() iter.Seq[*note.Entry]
}

// Ranked is a note and how well it fits.
type Ranked struct {
	Note  *note.Entry
	Score float64
}

// Rank returns the readable notes that have all the query's terms, best first.
func (q Query) Rank(index Index) ([]Ranked, error) {
	lookups := q.lookups()
	rarities := make([]float64, len(lookups))
	var versions []int64
	for i, l := range lookups {
		holding, err := index.Holding(l.term, l.prefix)
		if err != nil {
			return nil, err
		}
		// Rarity only weighs terms against each other.
		if rarities[i] = 1; len(lookups) > 1 {
			rarities[i] = math.Log(1 + common/float64(max(1, len(newest(index, holding)))))
		}
		if i > 0 {
			holding = intersect(versions, holding)
		}
		if versions = holding; len(versions) == 0 {
			return nil, nil
		}
	}
	var ranked []Ranked
	for _, version := range versions {
		if entry := index.Readable(version); entry != nil {
			ranked = append(ranked, Ranked{Note: entry})
		}
	}
	for i := 0; i < len(lookups) && len(ranked) > 0; i++ {
		found, err := readOccurrences(index, lookups[i])
		if err != nil {
			return nil, err
		}
		for j := range ranked {
			ranked[j].Score += rarities[i] * found.weight(ranked[j].Note)
		}
	}
	return bestFirst(ranked), nil
}

func bestFirst(ranked []Ranked) []Ranked {
	slices.SortFunc(ranked, func(a, b Ranked) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return cmp.Compare(b.Note.Version, a.Note.Version)
	})
	return ranked
}

func intersect(a, b []int64) []int64 {
	if len(a) > len(b) {
		a, b = b, a
	}
	return slices.DeleteFunc(slices.Clone(a), func(version int64) bool { return !has(b, version) })
}

func has(versions []int64, version int64) bool {
	_, found := slices.BinarySearch(versions, version)
	return found
}

// newest returns the readable notes among some versions, but no more than common.
func newest(index Index, versions []int64) []*note.Entry {
	var entries []*note.Entry
	for i := len(versions) - 1; i >= 0 && len(entries) < common; i-- {
		if entry := index.Readable(versions[i]); entry != nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

// occurrences says, by version, how one term occurs.
type occurrences struct {
	lookup
	inTitle []int64
	// whole has the very term. It is read only for a prefix.
	whole []int64
	// atLeast has a list for each of steps, up to the first that is empty.
	atLeast [][]int64
}

func readOccurrences(index Index, l lookup) (o occurrences, err error) {
	o.lookup = l
	if o.inTitle, err = index.Holding(titleTag+l.term, l.prefix); err != nil {
		return o, err
	}
	if l.prefix {
		if o.whole, err = index.Holding(l.term, false); err != nil {
			return o, err
		}
	}
	for _, step := range steps {
		holding, err := index.Holding(stepTag(step)+l.term, l.prefix)
		if err != nil || len(holding) == 0 {
			return o, err
		}
		o.atLeast = append(o.atLeast, holding)
	}
	return o, nil
}

// weight says how much a note that has the term is about it.
func (o occurrences) weight(entry *note.Entry) float64 {
	count := 1.0
	for i := 0; i < len(o.atLeast) && has(o.atLeast[i], entry.Version); i++ {
		count = float64(steps[i])
	}
	length := 1 - lengthEffect + lengthEffect*float64(entry.Size)/usualSize
	weight := count * (saturation + 1) / (count + saturation*length)
	if has(o.inTitle, entry.Version) {
		// The more of the title and the file name the term is, the better.
		weight += titleWeight * (1 + min(1, float64(2*len(o.term))/float64(len(entry.Title)+len(note.Stem(entry.Path)))))
	}
	if o.prefix && !has(o.whole, entry.Version) {
		weight *= prefixWeight
	}
	return weight
}
