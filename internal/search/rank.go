package search

import (
	"math"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/notewire/notewire/note"
)

// Scores are BM25, with a note's size for its length.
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

// Rank returns the readable notes that have all the query's terms.
func (q Query) Rank(index Index) (Ranking, error) {
	lookups := q.lookups()
	if len(lookups) == 0 {
		return Ranking{}, nil
	}
	index, err := catchUp(index, lookups)
	if err != nil {
		return Ranking{}, err
	}
	rarities := make([]float64, len(lookups))
	var versions *Versions
	for i, l := range lookups {
		holding, err := index.Holding(l)
		if err != nil {
			return Ranking{}, err
		}
		// Rarity only weighs terms against each other.
		if rarities[i] = 1; len(lookups) > 1 {
			rarities[i] = math.Log(1 + common/float64(max(1, len(newest(index, holding)))))
		}
		if i > 0 {
			holding = roaring64.And(versions, holding)
		}
		if versions = holding; versions.IsEmpty() {
			return Ranking{}, nil
		}
	}
	ranked := make([]Ranked, 0, versions.GetCardinality())
	for entry := range Readable(index, versions) {
		ranked = append(ranked, Ranked{Note: entry})
	}
	for i := 0; i < len(lookups) && len(ranked) > 0; i++ {
		found, err := readOccurrences(index, lookups[i])
		if err != nil {
			return Ranking{}, err
		}
		for j := range ranked {
			ranked[j].Score += rarities[i] * found.weight(ranked[j].Note)
		}
	}
	return newRanking(ranked), nil
}

// newest returns the readable notes among some versions, but no more than common.
func newest(index Index, versions *Versions) []*note.Entry {
	var entries []*note.Entry
	for entry := range Readable(index, versions) {
		if entries = append(entries, entry); len(entries) == common {
			break
		}
	}
	return entries
}

// occurrences says, by version, how one term occurs.
type occurrences struct {
	Lookup
	inTitle *Versions
	// whole has the very term. It is read only for a prefix.
	whole *Versions
	// atLeast has a set for each of steps, up to the first that is empty.
	atLeast []*Versions
}

func readOccurrences(index Index, l Lookup) (o occurrences, err error) {
	o.Lookup = l
	if o.inTitle, err = index.Holding(l.tagged(titleTag)); err != nil {
		return o, err
	}
	if l.Prefix {
		if o.whole, err = index.Holding(Lookup{term: l.term}); err != nil {
			return o, err
		}
	}
	for _, step := range steps {
		holding, err := index.Holding(l.tagged(step.tag))
		if err != nil || holding.IsEmpty() {
			return o, err
		}
		o.atLeast = append(o.atLeast, holding)
	}
	return o, nil
}

// weight says how much a note that has the term is about it.
func (o occurrences) weight(entry *note.Entry) float64 {
	count, version := 1.0, uint64(entry.Version)
	for i := 0; i < len(o.atLeast) && o.atLeast[i].Contains(version); i++ {
		count = float64(steps[i].count)
	}
	length := 1 - lengthEffect + lengthEffect*float64(entry.Size)/usualSize
	weight := count * (saturation + 1) / (count + saturation*length)
	if o.inTitle.Contains(version) {
		// The more of the title and the file name the term is, the better.
		weight += titleWeight * (1 + min(1, float64(2*len(o.term))/float64(len(entry.Title)+len(note.Stem(entry.Path)))))
	}
	if o.Prefix && !o.whole.Contains(version) {
		weight *= prefixWeight
	}
	return weight
}
