package folder

import (
	"path"

	"github.com/notewire/notewire/note"
)

// pair is a note's old path and its new one.
type pair struct{ from, to string }

// clue gives a key that an old path and its new one share, or nil for none.
type clue struct {
	from, to func(path string, r *record) any
}

func folded(notePath string, _ *record) any { return note.Fold(notePath) }

// namedText tells apart notes with one text, such as empty ones.
type namedText struct {
	base string
	text digest
}

// pairMoves finds the files that were renamed, and whose notes should follow.
func (s *syncer) pairMoves(paths []string, paired map[string]bool) []pair {
	var gone, fresh []string
	for _, p := range paths {
		switch r := s.records[p]; {
		case r.step() == hide:
			gone = append(gone, p)
		case r.step() == upload && r.hub == absent && r.ancestor() == absent && !r.has(readOnly):
			fresh = append(fresh, p)
		}
	}
	sameFile := func(_ string, r *record) any {
		if r.stamp.born == 0 {
			return nil
		}
		return r.stamp.identity
	}
	return s.match(gone, fresh, paired,
		clue{folded, folded},
		clue{sameFile, sameFile},
		clue{
			func(p string, r *record) any { return namedText{path.Base(p), r.base} },
			func(p string, r *record) any { return namedText{path.Base(p), r.file} },
		},
		clue{func(_ string, r *record) any { return r.base }, func(_ string, r *record) any { return r.file }},
	)
}

// pairRenames finds the notes that moved on the hub, and whose files should
// follow, edited or not. A file whose name differs from a note's only in letter
// case takes the note's, as the hub cannot hold both.
func (s *syncer) pairRenames(paths []string, paired map[string]bool) []pair {
	var left, arrived []string
	for _, p := range paths {
		switch r := s.records[p]; {
		case r.file != absent && r.hub == absent:
			left = append(left, p)
		case r.file == absent && r.step() == download:
			arrived = append(arrived, p)
		}
	}
	ifNew := func(r *record, key any) any {
		if r.base != absent {
			return nil
		}
		return key
	}
	return s.match(left, arrived, paired,
		clue{folded, folded},
		clue{
			func(p string, r *record) any {
				if r.ancestor() == absent {
					return nil
				}
				return p
			},
			func(_ string, r *record) any { return ifNew(r, r.movedFrom) },
		},
		// A snapshot shows no moves. Notes from one template have the same text too,
		// so an edit never goes along on this clue: it could land in another's note.
		clue{
			func(_ string, r *record) any {
				if r.step() != trash {
					return nil
				}
				return r.file
			},
			func(_ string, r *record) any { return ifNew(r, r.hub) },
		},
	)
}

// match pairs paths by each clue in turn, and no path twice.
func (s *syncer) match(olds, news []string, paired map[string]bool, clues ...clue) []pair {
	if len(olds) == 0 || len(news) == 0 {
		return nil
	}
	var pairs []pair
	for _, c := range clues {
		byKey := map[any][]string{}
		for _, from := range olds {
			if key := c.from(from, s.records[from]); key != nil && !paired[from] {
				byKey[key] = append(byKey[key], from)
			}
		}
		for _, to := range news {
			if key := c.to(to, s.records[to]); len(byKey[key]) > 0 && !paired[to] {
				from := byKey[key][0]
				byKey[key] = byKey[key][1:]
				paired[from], paired[to] = true, true
				pairs = append(pairs, pair{from, to})
			}
		}
	}
	return pairs
}
