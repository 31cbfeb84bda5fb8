package search

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/notewire/notewire/note"
)

// A key is a term: a word, or two glued characters. With a tag before it, it says
// that the term is in the title, or occurs at least so many times. No key holds
// a space, a quote or a backslash.
const (
	titleTag = "t:"
	linkTag  = "l:"
)

// steps are the counts that the index tells apart.
var steps = []int{2, 3, 5, 9, 17}

func stepTag(count int) string { return strconv.Itoa(count) + ":" }

// LinkKey is the key of the notes that link to a file of this name.
func LinkKey(name string) string {
	return linkTag + strconv.FormatUint(uint64(note.NameTerm(name)), 36)
}

// Text is what is searched of a note.
type Text struct {
	// names are its title, file name and aliases.
	names []string
	// details are its folders and the other values of its front matter.
	details []string
	body    string
}

// TextOf picks the text out of a note.
func TextOf(entry *note.Entry, document *note.Document) Text {
	t := Text{names: []string{entry.Title, note.Stem(entry.Path)}, body: document.Body}
	for _, field := range slices.Sorted(maps.Keys(document.Fields)) {
		if name := note.Fold(field); name == "aliases" || name == "alias" {
			t.names = appendValues(t.names, document.Fields[field])
		} else {
			t.details = appendValues(t.details, document.Fields[field])
		}
	}
	t.details = append(t.details, entry.Path[:strings.LastIndexByte(entry.Path, '/')+1])
	return t
}

func appendValues(texts []string, value any) []string {
	switch v := value.(type) {
	case string:
		return append(texts, v)
	case interface{ String() string }:
		return append(texts, v.String())
	case []any:
		for _, item := range v {
			texts = appendValues(texts, item)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			texts = appendValues(texts, v[name])
		}
	}
	return texts
}

// terms yields the terms of some texts, as often as they occur.
func terms(texts ...string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, text := range texts {
			var before string
			for w := range words(text) {
				if !yield(w.text) || w.glued && !yield(before+w.text) {
					return
				}
				before = w.text
			}
		}
	}
}

// counts returns how often each term occurs, and the set of those in the names.
func (t Text) counts() (counts map[string]int, named map[string]bool) {
	counts, named = make(map[string]int, min(len(t.body)/12, 1024)), map[string]bool{}
	for term := range terms(append([]string{t.body}, t.details...)...) {
		counts[term]++
	}
	for term := range terms(t.names...) {
		named[term], counts[term] = true, max(counts[term], 1)
	}
	return counts, named
}

// Keys returns the keys under which the note is found, each followed by a space.
func (t Text) Keys() string {
	var keys strings.Builder
	add := func(tag, term string) {
		keys.WriteString(tag)
		keys.WriteString(term)
		keys.WriteByte(' ')
	}
	counts, named := t.counts()
	for term, count := range counts {
		add("", term)
		for _, step := range steps {
			if count >= step {
				add(stepTag(step), term)
			}
		}
	}
	for term := range named {
		add(titleTag, term)
	}
	return keys.String()
}
