package note

import (
	"iter"
	"math"
	"slices"
	"strings"
)

// KeyKind says what a Key names.
type KeyKind uint8

// The kinds of Key.
const (
	FolderKey KeyKind = iota
	SubgraphKey
	TypeKey
	SubjectKey
)

// Key names a part of the log: a folder with its closing slash, a subgraph, a
// type, or the subject of an access row.
type Key struct {
	Kind KeyKind
	Name string
}

// Reach is a cheap outer bound on what a filter or an access lets through: a
// state that has none of its keys cannot pass. It spares readers the writes
// that cannot concern them.
type Reach []Key

// Everywhere is the reach that every state falls in.
func Everywhere() Reach { return Reach{{FolderKey, ""}} }

// Narrower returns the one of two bounds that probably holds fewer notes.
// Either is right for something that must pass both.
func (r Reach) Narrower(other Reach) Reach {
	if other.depth() > r.depth() {
		return other
	}
	return r
}

// Folders returns a reach that holds this one and has only folders: in the order
// of their paths, and none inside another.
func (r Reach) Folders() Reach {
	if slices.ContainsFunc(r, func(key Key) bool { return key.Kind != FolderKey }) {
		return Everywhere()
	}
	var folders Reach
	for _, key := range slices.SortedFunc(slices.Values(r), func(a, b Key) int { return strings.Compare(a.Name, b.Name) }) {
		if len(folders) == 0 || !strings.HasPrefix(key.Name, folders[len(folders)-1].Name) {
			folders = append(folders, key)
		}
	}
	return folders
}

// IsEverywhere reports whether the reach rules nothing out.
func (r Reach) IsEverywhere() bool { return slices.Contains(r, Key{Kind: FolderKey}) }

// depth is how far down its widest key lies. A label counts as a top folder.
func (r Reach) depth() int {
	shallowest := math.MaxInt
	for _, key := range r {
		depth := 1
		if key.Kind == FolderKey {
			depth = strings.Count(key.Name, "/")
		}
		shallowest = min(shallowest, depth)
	}
	return shallowest
}

// Keys yields every key that the state falls under.
func (s *State) Keys() iter.Seq[Key] {
	return func(yield func(Key) bool) {
		if !yield(Key{FolderKey, ""}) || s.Type != "" && !yield(Key{TypeKey, s.Type}) {
			return
		}
		for i := range len(s.Path) {
			if s.Path[i] == '/' && !yield(Key{FolderKey, s.Path[:i+1]}) {
				return
			}
		}
		for _, subgraph := range s.Subgraphs {
			if !yield(Key{SubgraphKey, subgraph}) {
				return
			}
		}
	}
}
