package search

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// A pasted page is searched by its start.
	mostWords = 32
	// Shorter beginnings would match much of the index.
	shortestPrefix = 3

	quotes = `"“”„«»「」＂`
	// joiners make one phrase of v1.2.3, don't and snake_case.
	joiners = `.-_/:@'’`
)

// Query is what someone typed. A note matches if it has every phrase.
type Query struct {
	phrases []phrase
}

// phrase is one or more words in a row.
type phrase struct {
	words []word
	// open is set if the last word may be the start of a longer one.
	open bool
}

// Parse reads a query. There is no syntax to get wrong: what is neither a word
// nor one of a pair of quotes is a space.
func Parse(typed string) Query {
	var q Query
	var last word
	count, quoted := 0, false
	for w := range words(typed) {
		if count++; count > mostWords {
			break
		}
		between := typed[last.end:w.start]
		joined := count > 1 && (quoted || w.glued || utf8.RuneCountInString(between) == 1 && strings.ContainsAny(between, joiners))
		for at, r := range between {
			if strings.ContainsRune(quotes, r) {
				quoted, joined = !quoted && strings.ContainsAny(typed[last.end+at+utf8.RuneLen(r):], quotes), false
			}
		}
		if !joined {
			q.phrases = append(q.phrases, phrase{})
		}
		p := &q.phrases[len(q.phrases)-1]
		p.words, last = append(p.words, w), w
		p.open = strings.TrimRight(typed[w.end:], "*") == "" && utf8.RuneCountInString(w.text) >= shortestPrefix
	}
	return q
}

// Lookups returns the terms that a matching note must have.
func (q Query) Lookups() []Lookup {
	var all []Lookup
	for _, p := range q.phrases {
		for i, w := range p.words {
			l, isLast := Lookup{term: w.text}, i == len(p.words)-1
			switch {
			case w.glued:
				l.term = p.words[i-1].text + w.text
			case isLast:
				l.Prefix = p.open
			case p.words[i+1].glued:
				continue
			}
			if !slices.Contains(all, l) {
				all = append(all, l)
			}
		}
	}
	return all
}

// NeedsText reports whether the index alone cannot tell a match, since it knows
// no word order. Matches then decides.
func (q Query) NeedsText() bool { return slices.ContainsFunc(q.phrases, phrase.needsText) }

func (p phrase) needsText() bool { return len(p.words) > 2 || len(p.words) == 2 && !p.words[1].glued }

// Matches reports whether a note has every phrase.
func (q Query) Matches(t Text) bool {
	found, missing := make([]bool, len(q.phrases)), len(q.phrases)
	for _, text := range slices.Concat(t.names, t.details, []string{t.body}) {
		for m := range q.matches(text) {
			if !found[m.phrase] {
				found[m.phrase] = true
				if missing--; missing == 0 {
					return true
				}
			}
		}
	}
	return false
}

// match is the place of a phrase in a text.
type match struct{ phrase, start, end int }

// matches yields them in the order in which they end.
func (q Query) matches(text string) iter.Seq[match] {
	return func(yield func(match) bool) {
		recent := make([]word, 0, 4*mostWords)
		for w := range words(text) {
			if len(recent) == cap(recent) {
				recent = append(recent[:0], recent[len(recent)-mostWords:]...)
			}
			recent = append(recent, w)
			for i, p := range q.phrases {
				if p.ends(recent) && !yield(match{i, recent[len(recent)-len(p.words)].start, w.end}) {
					return
				}
			}
		}
	}
}

// ends reports whether some words end with the phrase.
func (p phrase) ends(recent []word) bool {
	if len(recent) < len(p.words) {
		return false
	}
	recent = recent[len(recent)-len(p.words):]
	for i, wanted := range p.words {
		same := recent[i].text == wanted.text || p.open && i == len(p.words)-1 && strings.HasPrefix(recent[i].text, wanted.text)
		if !same || wanted.glued && !recent[i].glued {
			return false
		}
	}
	return true
}
