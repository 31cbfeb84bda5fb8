package catalog

import (
	"iter"
	"math"
	"sort"
	"strings"

	"github.com/tidwall/btree"

	"github.com/notewire/notewire/note"
)

// View is the live notes as of one log position.
type View struct {
	Position  int64
	byPath    *btree.BTreeG[*note.Entry]
	byVersion *btree.Map[int64, *note.Entry]
	byTerm    *btree.BTreeG[posting]
}

// Len counts the notes.
func (v *View) Len() int { return v.byPath.Len() }

// At returns the note at exactly this path, or nil.
func (v *View) At(path string) *note.Entry {
	entry, _ := v.byPath.Get(&note.Entry{State: note.State{Path: path}})
	return entry
}

// WithVersion returns the note whose present version this is, or nil.
func (v *View) WithVersion(version int64) *note.Entry {
	entry, _ := v.byVersion.Get(version)
	return entry
}

// Under yields, by path, the notes whose path has the prefix and is not before from.
func (v *View) Under(prefix, from string) iter.Seq[*note.Entry] {
	return func(yield func(*note.Entry) bool) {
		v.byPath.Ascend(&note.Entry{State: note.State{Path: max(prefix, from)}}, func(entry *note.Entry) bool {
			return strings.HasPrefix(entry.Path, prefix) && yield(entry)
		})
	}
}

// Shallow is Under for the paths that have at most so many slashes. It jumps over
// the folders below that.
func (v *View) Shallow(prefix, from string, depth int) iter.Seq[*note.Entry] {
	if depth == math.MaxInt {
		return v.Under(prefix, from)
	}
	// A jump costs about as much as this many steps.
	const patience = 16
	return func(yield func(*note.Entry) bool) {
		for from, jumped := from, true; jumped; {
			jumped = false
			passed := 0
			for entry := range v.Under(prefix, from) {
				if strings.Count(entry.Path, "/") <= depth {
					if !yield(entry) {
						return
					}
				} else if passed++; passed == patience {
					from, jumped = After(strings.Join(strings.Split(entry.Path, "/")[:depth+1], "/")+"/"), true
					break
				}
			}
		}
	}
}

// After returns the least text that sorts after every path in a folder.
func After(folder string) string { return folder + "\xff" }

// CountUnder counts the notes in a folder, at any depth, without visiting them.
func (v *View) CountUnder(folder string) int { return v.rank(After(folder)) - v.rank(folder) }

func (v *View) rank(path string) int {
	return sort.Search(v.Len(), func(i int) bool {
		entry, _ := v.byPath.GetAt(i)
		return entry.Path >= path
	})
}

// OldestFirst yields the notes from this version up.
func (v *View) OldestFirst(version int64) iter.Seq[*note.Entry] {
	return func(yield func(*note.Entry) bool) {
		v.byVersion.Ascend(version, func(_ int64, entry *note.Entry) bool { return yield(entry) })
	}
}

// NewestFirst yields the notes from this version down.
func (v *View) NewestFirst(version int64) iter.Seq[*note.Entry] {
	return func(yield func(*note.Entry) bool) {
		v.byVersion.Descend(version, func(_ int64, entry *note.Entry) bool { return yield(entry) })
	}
}

// With yields the notes that have a term.
func (v *View) With(term note.Term) iter.Seq[*note.Entry] {
	return func(yield func(*note.Entry) bool) {
		v.byTerm.Ascend(posting{term, &note.Entry{}}, func(p posting) bool { return p.term == term && yield(p.entry) })
	}
}

// Within yields the notes that fall under a reach, once for each of its keys that they have.
func (v *View) Within(reach note.Reach) iter.Seq[*note.Entry] {
	return func(yield func(*note.Entry) bool) {
		for _, key := range reach {
			entries := v.Under(key.Name, "")
			if key.Kind != note.FolderKey {
				entries = v.With(note.KeyTerm(key))
			}
			for entry := range entries {
				if !yield(entry) {
					return
				}
			}
		}
	}
}
