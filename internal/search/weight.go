package search

import "github.com/notewire/notewire/note"

// Weights are BM25, with a note's size for its length.
const (
	saturation   = 1.2
	lengthEffect = 0.6
	usualSize    = 2000
	// titleWeight is more than any count in the text can reach.
	titleWeight = 2.5
	// prefixWeight is for a note that has only a longer word than the one typed.
	prefixWeight = 0.5
)

// occurrences says, by version, how one term occurs.
type occurrences struct {
	Lookup
	inTitle *Versions
	// whole has the very term. It is read only for a prefix.
	whole *Versions
	// atLeast has a set for each of steps. With plenty, it ends early at a step that
	// is common. Lower counts then say little, and their sets are the longest to read.
	atLeast []*Versions
	plenty  bool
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
	for i := 0; i < len(steps) && !o.plenty; i++ {
		holding, err := index.Holding(l.tagged(steps[i].tag))
		if err != nil {
			return o, err
		}
		o.atLeast = append(o.atLeast, holding)
		o.plenty = holding.GetCardinality() >= common && len(newest(index, holding)) == common
	}
	return o, nil
}

// weight says how much a note that has the term is about it.
func (o *occurrences) weight(entry *note.Entry) float64 {
	count, version := 1.0, uint64(entry.Version)
	for i, holding := range o.atLeast {
		if holding.Contains(version) {
			count = float64(steps[i].count)
			break
		}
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
