package hub

import (
	"cmp"
	"context"
	"iter"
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

// ordered yields the candidates from the entry `from` on. all must yield the whole
// catalog from there, in the order of compare.
func (s selection) ordered(all iter.Seq[*note.Entry], from *note.Entry, compare func(a, b *note.Entry) int) iter.Seq[*note.Entry] {
	few, ok := s.few()
	if !ok {
		return all
	}
	few = slices.DeleteFunc(few, func(entry *note.Entry) bool { return compare(entry, from) < 0 })
	slices.SortFunc(few, compare)
	return slices.Values(slices.Compact(few))
}

func (s selection) byPath(from string) iter.Seq[*note.Entry] {
	return s.passing(s.ordered(s.view.Under("", from), &note.Entry{State: note.State{Path: from}},
		func(a, b *note.Entry) int { return strings.Compare(a.Path, b.Path) }))
}

func (s selection) newestFirst(from int64) iter.Seq[*note.Entry] {
	return s.passing(s.ordered(s.view.NewestFirst(from), &note.Entry{Version: from},
		func(a, b *note.Entry) int { return cmp.Compare(b.Version, a.Version) }))
}

// candidatesOldestFirst leaves the last check to its caller, who bounds the work.
func (s selection) candidatesOldestFirst(from int64) iter.Seq[*note.Entry] {
	return s.ordered(s.view.OldestFirst(from), &note.Entry{Version: from},
		func(a, b *note.Entry) int { return cmp.Compare(a.Version, b.Version) })
}

func (s selection) count() (count int) {
	for range s.passing(s.candidatesOldestFirst(0)) {
		count++
	}
	return count
}

// few returns the candidates of the most selective index, some perhaps twice, if
// they are so few that sorting them beats a walk in order.
func (s selection) few() (best []*note.Entry, found bool) {
	most := s.view.Len()/32 + 64
	try := func(candidates iter.Seq[*note.Entry]) {
		count := 0
		for range candidates {
			if count++; count > most {
				return
			}
		}
		best, found, most = slices.AppendSeq(best[:0], candidates), true, count
	}
	for _, term := range s.where.Required {
		try(s.view.With(term))
	}
	var types note.Reach
	for _, label := range s.matcher.Types() {
		types = append(types, note.Key{Kind: note.TypeKey, Name: label})
	}
	if len(types) > 0 {
		try(s.view.Within(types))
	}
	for _, reach := range []note.Reach{s.matcher.Reach(), s.reader.Reach()} {
		if !slices.Contains(reach, note.Key{Kind: note.FolderKey}) {
			try(s.view.Within(reach))
		}
	}
	return best, found
}
