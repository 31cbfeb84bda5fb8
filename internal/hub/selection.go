package hub

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/notewire/notewire/note"
)

// selection is the readable notes that pass a filter and a where. It picks the
// index to find them by.
type selection struct {
	gate
	matcher *note.Matcher
	where   note.Where
}

func (s selection) passing(entries iter.Seq[*note.Entry]) iter.Seq[*note.Entry] {
	return func(yield func(*note.Entry) bool) {
		for entry := range entries {
			if s.matcher.Match(&entry.State) && s.where.Match(entry) && s.pass(entry) != nil && !yield(entry) {
				return
			}
		}
	}
}

func (s selection) byPath(from string) iter.Seq[*note.Entry] {
	if few, ok := s.few(); ok {
		few = slices.DeleteFunc(few, func(entry *note.Entry) bool { return entry.Path < from })
		slices.SortFunc(few, func(a, b *note.Entry) int { return strings.Compare(a.Path, b.Path) })
		return s.passing(slices.Values(few))
	}
	return s.passing(s.inFolders(from))
}

func (s selection) newestFirst(from int64) iter.Seq[*note.Entry] {
	if few, ok := s.few(); ok {
		few = slices.DeleteFunc(few, func(entry *note.Entry) bool { return entry.Version > from })
		slices.SortFunc(few, func(a, b *note.Entry) int { return cmp.Compare(b.Version, a.Version) })
		return s.passing(slices.Values(few))
	}
	return s.passing(s.view.NewestFirst(from))
}

func (s selection) count() (count int) {
	candidates := s.inFolders("")
	if few, ok := s.few(); ok {
		candidates = slices.Values(few)
	}
	for range s.passing(candidates) {
		count++
	}
	return count
}

// few returns the candidates of the most selective index, if they are so few
// that sorting them beats a walk in order.
func (s selection) few() (best []*note.Entry, found bool) {
	most := s.view.Len()/32 + 64
	try := func(terms ...note.Term) {
		var entries []*note.Entry
		for _, term := range terms {
			for entry := range s.view.With(term) {
				if entries = append(entries, entry); len(entries) > most {
					return
				}
			}
		}
		best, found, most = entries, true, len(entries)
	}
	for _, term := range s.where.Required {
		try(term)
	}
	var types []note.Term
	for _, label := range s.matcher.Types() {
		types = append(types, note.TypeTerm(label))
	}
	if len(types) > 0 {
		try(types...)
	}
	return best, found
}

// inFolders yields, by path, the notes of the folders that the filter or the
// access is confined to.
func (s selection) inFolders(from string) iter.Seq[*note.Entry] {
	folders := foldersOf(s.matcher.Reach()).Narrower(foldersOf(s.reader.Reach()))
	slices.SortFunc(folders, func(a, b note.Key) int { return strings.Compare(a.Name, b.Name) })
	return func(yield func(*note.Entry) bool) {
		covered := "\x00"
		for _, folder := range folders {
			if strings.HasPrefix(folder.Name, covered) {
				continue
			}
			covered = folder.Name
			for entry := range s.view.Under(folder.Name, from) {
				if !yield(entry) {
					return
				}
			}
		}
	}
}

// foldersOf widens a reach until it names only folders.
func foldersOf(reach note.Reach) note.Reach {
	if slices.ContainsFunc(reach, func(key note.Key) bool { return key.Kind != note.FolderKey }) {
		return note.Everywhere()
	}
	return reach
}
