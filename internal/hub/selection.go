package hub

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/note"
)

// selection is the readable notes that pass a filter and a where. It picks the
// index to find them by.
type selection struct {
	gate
	matcher *note.Matcher
	where   note.Where
}

func (h *Hub) selection(ctx context.Context, session *auth.Session, filter note.Filter, where []note.FieldMatch) (s selection, err error) {
	if s.gate, err = h.gate(ctx, session); err != nil {
		return s, err
	}
	if s.matcher, err = filter.Compile(h.limits); err != nil {
		return s, err
	}
	s.where, err = note.CompileWhere(where, h.limits)
	return s, err
}

func (s selection) holds(state *note.State) bool {
	return s.matcher.Match(state) && s.where.Match(state) && s.reader.CanRead(state)
}

func (s selection) passing(entries iter.Seq[*note.Entry]) iter.Seq[*note.Entry] {
	return func(yield func(*note.Entry) bool) {
		for entry := range entries {
			if s.holds(&entry.State) && !yield(entry) {
				return
			}
		}
	}
}

func comparePaths(a, b *note.Entry) int    { return strings.Compare(a.Path, b.Path) }
func compareVersions(a, b *note.Entry) int { return cmp.Compare(a.Version, b.Version) }
func compareNewest(a, b *note.Entry) int   { return compareVersions(b, a) }

func (s selection) byPath(from string) iter.Seq[*note.Entry] {
	walk, _ := s.inFolders(from)
	return s.passing(s.ordered(walk, nil, &note.Entry{State: note.State{Path: from}}, comparePaths))
}

func (s selection) newestFirst(from int64) iter.Seq[*note.Entry] {
	return s.passing(s.byVersion(s.view.NewestFirst(from), from, compareNewest))
}

// candidatesOldestFirst leaves the last check to its caller, who bounds the work.
func (s selection) candidatesOldestFirst(from int64) iter.Seq[*note.Entry] {
	return s.byVersion(s.view.OldestFirst(from), from, compareVersions)
}

func (s selection) byVersion(all iter.Seq[*note.Entry], from int64, compare func(a, b *note.Entry) int) iter.Seq[*note.Entry] {
	var indexes []iter.Seq[*note.Entry]
	if walk, narrow := s.inFolders(""); narrow {
		indexes = append(indexes, walk)
	}
	return s.ordered(all, indexes, &note.Entry{Version: from}, compare)
}

func (s selection) count() (count int) {
	if s.reader.ReadsAll() && s.matcher.FillsReach() && len(s.where.Required)+len(s.where.Excluded) == 0 {
		for _, folder := range s.matcher.Reach().Folders() {
			count += s.view.CountUnder(folder.Name)
		}
		return count
	}
	all, narrow := s.inFolders("")
	if !narrow {
		// The entries lie in memory in about this order.
		all = s.view.OldestFirst(0)
	}
	for range s.passing(s.ordered(all, nil, &note.Entry{}, compareVersions)) {
		count++
	}
	return count
}

// inFolders yields, by path, the notes in the folders that the filter and the access
// reach, as deep as the filter goes. narrow is false if that rules nothing out.
func (s selection) inFolders(from string) (_ iter.Seq[*note.Entry], narrow bool) {
	folders, depth := s.matcher.Reach().Folders().Narrower(s.reader.Reach().Folders()), s.matcher.Depth()
	return func(yield func(*note.Entry) bool) {
		for _, folder := range folders {
			for entry := range s.view.Shallow(folder.Name, from, depth) {
				if !yield(entry) {
					return
				}
			}
		}
	}, !folders.IsEverywhere() || depth < math.MaxInt
}

// ordered yields the candidates from the entry `from` on, in the order of compare.
// They are those of the most selective index, if they are so few that sorting them
// beats a walk through all, which must start at from too.
func (s selection) ordered(all iter.Seq[*note.Entry], indexes []iter.Seq[*note.Entry], from *note.Entry, compare func(a, b *note.Entry) int) iter.Seq[*note.Entry] {
	few, found := smallest(append(indexes, s.byLabels()...), s.view.Len()/32+64)
	if !found {
		return all
	}
	few = slices.DeleteFunc(few, func(entry *note.Entry) bool { return compare(entry, from) < 0 })
	slices.SortFunc(few, compare)
	return slices.Values(slices.Compact(few))
}

// byLabels returns the indexes of fields, types and subgraphs that each hold the
// whole selection, some notes perhaps twice.
func (s selection) byLabels() (indexes []iter.Seq[*note.Entry]) {
	for _, term := range s.where.Required {
		indexes = append(indexes, s.view.With(term))
	}
	var types note.Reach
	for _, label := range s.matcher.Types() {
		types = append(types, note.Key{Kind: note.TypeKey, Name: label})
	}
	if len(types) > 0 {
		indexes = append(indexes, s.view.Within(types))
	}
	if reach := s.reader.Reach(); !reach.IsEverywhere() && reach.Folders().IsEverywhere() {
		indexes = append(indexes, s.view.Within(reach))
	}
	return indexes
}

// smallest returns the entries of the shortest index, unless each has more than most.
func smallest(indexes []iter.Seq[*note.Entry], most int) (best []*note.Entry, found bool) {
next:
	for _, index := range indexes {
		count := 0
		for range index {
			if count++; count > most {
				continue next
			}
		}
		best, found, most = slices.AppendSeq(best[:0], index), true, count
	}
	return best, found
}
