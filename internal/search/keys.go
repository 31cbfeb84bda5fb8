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

// steps are the counts that the index tells apart, highest first.
var steps = []struct {
	count int
	tag   string
}{{17, "17:"}, {9, "9:"}, {5, "5:"}, {3, "3:"}, {2, "2:"}}

// LinksTo finds the notes that link to a file of this name.
func LinksTo(name string) Lookup {
	return Lookup{tag: linkTag, term: strconv.FormatUint(uint64(note.NameTerm(name)), 36)}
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

// eachTerm calls visit with the terms of some texts, as often as they occur.
func eachTerm(visit func(term string), texts ...string) {
	for _, text := range texts {
		var before string
		for w := range words(text) {
			if visit(w.text); w.glued {
				visit(before + w.text)
			}
			before = w.text
		}
	}
}

// use is how a note uses a term.
type use struct {
	count int
	named bool
}

// uses returns the note's terms that are wanted, or with nil all of them.
func (t Text) uses(wanted func(term string) bool) map[string]use {
	room := 0
	if wanted == nil {
		room, wanted = min(len(t.body)/8, 1024), func(string) bool { return true }
	}
	uses := make(map[string]use, room)
	eachTerm(func(term string) {
		if wanted(term) {
			uses[term] = use{count: uses[term].count + 1}
		}
	}, append([]string{t.body}, t.details...)...)
	eachTerm(func(term string) {
		if wanted(term) {
			uses[term] = use{count: max(uses[term].count, 1), named: true}
		}
	}, t.names...)
	return uses
}

// keys yields the lookups that find the note by a wanted term.
func (t Text) keys(wanted func(term string) bool) iter.Seq[Lookup] {
	return func(yield func(Lookup) bool) {
		for term, u := range t.uses(wanted) {
			key := Lookup{term: term}
			if !yield(key) || u.named && !yield(key.tagged(titleTag)) {
				return
			}
			for _, step := range steps {
				if u.count >= step.count && !yield(key.tagged(step.tag)) {
					return
				}
			}
		}
	}
}

// Keys returns the keys under which the note is found, each followed by a space.
func (t Text) Keys() string {
	var keys strings.Builder
	for key := range t.keys(nil) {
		keys.WriteString(key.tag)
		keys.WriteString(key.term)
		keys.WriteByte(' ')
	}
	return keys.String()
}
