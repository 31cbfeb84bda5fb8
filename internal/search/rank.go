package search

import (
	"math"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/notewire/notewire/note"
)

// A term in this many readable notes is common, and more need not be counted.
const common = 2000

// Rank returns the readable notes that have all the query's terms. Of more than
// wanted, it may leave out the weaker.
func (q Query) Rank(index Index, wanted int) (Ranking, error) {
	lookups := q.Lookups()
	if len(lookups) == 0 {
		return Ranking{}, nil
	}
	index, err := catchUp(index, lookups)
	if err != nil {
		return Ranking{}, err
	}
	terms := make([]occurrences, len(lookups))
	for i, l := range lookups {
		if terms[i], err = readOccurrences(index, l); err != nil {
			return Ranking{}, err
		}
	}
	var versions *Versions
	rarities := []float64{1}
	if only := terms[0]; len(terms) == 1 && only.plenty && wanted <= common && !q.NeedsText() {
		versions = roaring64.Or(only.inTitle, only.atLeast[len(only.atLeast)-1])
	} else if versions, rarities, err = holdingAll(index, lookups); err != nil {
		return Ranking{}, err
	}
	ranked := make([]Ranked, 0, versions.GetCardinality())
	for entry := range Readable(index, versions) {
		score := 0.0
		for i := range terms {
			score += rarities[i] * terms[i].weight(entry)
		}
		ranked = append(ranked, Ranked{entry, score})
	}
	return newRanking(ranked), nil
}

// holdingAll returns the versions that have all terms, and how rare each term is.
func holdingAll(index Index, lookups []Lookup) (versions *Versions, rarities []float64, _ error) {
	for i, l := range lookups {
		holding, err := index.Holding(l)
		if err != nil {
			return nil, nil, err
		}
		// Rarity only weighs terms against each other.
		if rarities = append(rarities, 1); len(lookups) > 1 {
			rarities[i] = math.Log(1 + common/float64(max(1, len(newest(index, holding)))))
		}
		if i > 0 {
			holding = roaring64.And(versions, holding)
		}
		if versions = holding; versions.IsEmpty() {
			break
		}
	}
	return versions, rarities, nil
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
