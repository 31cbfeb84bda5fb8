package search

import (
	"iter"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/notewire/notewire/note"
)

// Index is the search index as one reader sees it.
type Index interface {
	// Holding returns the indexed versions that a lookup finds. Not all of them need
	// be readable. The set is not changed.
	Holding(l Lookup) (*Versions, error)
	// Backlog calls visit with each readable note that Holding may not know yet.
	Backlog(visit func(*note.Entry, Text)) error
	// Readable returns the note whose present version this is, if the reader may see it.
	Readable(version int64) *note.Entry
	// Notes yields all that the reader may see.
	Notes() iter.Seq[*note.Entry]
}

// Versions is a set of them. That of a word in 100,000 notes takes 16 KiB.
type Versions = roaring64.Bitmap

// Lookup asks for the versions that have a key.
type Lookup struct {
	tag, term string
	// Prefix also asks for those with a key that starts so.
	Prefix bool
	// Newest, unless it is 0, says that so many of the highest versions are enough.
	Newest int
}

// Key returns the key as it is stored.
func (l Lookup) Key() string { return l.tag + l.term }

// Detached returns a copy that does not keep alive the text that it was cut from.
func (l Lookup) Detached() Lookup {
	l.term = strings.Clone(l.term)
	return l
}

func (l Lookup) tagged(tag string) Lookup {
	l.tag = tag
	return l
}

// Readable yields the readable notes among some versions, newest first.
func Readable(index Index, versions *Versions) iter.Seq[*note.Entry] {
	return func(yield func(*note.Entry) bool) {
		for next := versions.ReverseIterator(); next.HasNext(); {
			if entry := index.Readable(int64(next.Next())); entry != nil && !yield(entry) {
				return
			}
		}
	}
}

// caughtUp is an Index with what its backlog has of some terms.
type caughtUp struct {
	Index
	found map[Lookup]*Versions
}

// catchUp reads the backlog once. The result knows these terms, under any tag, as
// if every note were indexed. At most one of the lookups is for a prefix.
func catchUp(index Index, lookups []Lookup) (Index, error) {
	var (
		prefix string
		whole  = map[string]bool{}
		// starts turns most words away before they are hashed.
		starts [256]bool
	)
	for _, l := range lookups {
		if whole[l.term], starts[l.term[0]] = true, true; l.Prefix {
			prefix = l.term
		}
	}
	begins := func(term string) bool { return prefix != "" && strings.HasPrefix(term, prefix) }
	wanted := func(term string) bool { return starts[term[0]] && (whole[term] || begins(term)) }

	c := caughtUp{index, map[Lookup]*Versions{}}
	return c, index.Backlog(func(entry *note.Entry, text Text) {
		for key := range text.keys(wanted) {
			if whole[key.term] {
				c.add(key, entry)
			}
			if begins(key.term) {
				c.add(Lookup{tag: key.tag, term: prefix, Prefix: true}, entry)
			}
		}
	})
}

func (c caughtUp) add(l Lookup, entry *note.Entry) {
	if c.found[l] == nil {
		c.found[l] = roaring64.New()
	}
	c.found[l].Add(uint64(entry.Version))
}

func (c caughtUp) Holding(l Lookup) (*Versions, error) {
	indexed, err := c.Index.Holding(l)
	if l.Newest = 0; err != nil || c.found[l] == nil {
		return indexed, err
	}
	return roaring64.Or(indexed, c.found[l]), nil
}
