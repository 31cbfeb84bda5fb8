package search

import (
	"cmp"
	"html"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/notewire/notewire/internal/markdown"
)

// Sizes in bytes.
const (
	snippetSize = 240
	// leadSize is how much is shown before the first match.
	leadSize = 60
	// So much markdown on each side of a match is made plain.
	surroundings = 500
	// The search for a better place ends after this many matches.
	mostMatches = 200
)

// Snippet returns the passage that shows best why a note matches, as escaped
// HTML with <mark> around the matches.
func (q Query) Snippet(t Text) string {
	at, found := q.bestPlace(t.body)
	passage := around(t.body, at)
	// The match may be in what markdown does not show, such as an address.
	plain := markdown.Plain(passage)
	choices := []string{plain, strings.Join(slices.Concat(t.names[2:], t.details), " ")}
	if found {
		choices[1] = passage
	}
	for _, text := range choices {
		text = strings.Join(strings.Fields(text), " ")
		if at, found := q.bestPlace(text); found {
			return q.excerpt(text, at)
		}
	}
	return q.excerpt(cmp.Or(plain, t.names[0]), 0)
}

// bestPlace returns where the most different phrases start close together.
func (q Query) bestPlace(text string) (at int, found bool) {
	var near []match
	best, seen := 0, 0
	for m := range q.matches(text) {
		near = append(near, m)
		for len(near) > 1 && m.end-near[0].start > snippetSize-leadSize {
			near = near[1:]
		}
		var phrases uint64
		for _, n := range near {
			phrases |= 1 << n.phrase
		}
		if count := bits.OnesCount64(phrases); count > best {
			best, at = count, near[0].start
		}
		if seen++; best == len(q.phrases) || seen == mostMatches {
			break
		}
	}
	return at, best > 0
}

// around returns the text near a place, in whole lines if they are short.
func around(text string, at int) string {
	start, end := runeStart(text, at-surroundings), runeStart(text, at+2*surroundings)
	if line := strings.IndexByte(text[start:at], '\n'); start > 0 && line >= 0 {
		start += line + 1
	}
	return text[start:end]
}

// runeStart returns the nearest place in the text, at or before at, that cuts no character.
func runeStart(text string, at int) int {
	at = max(0, min(at, len(text)))
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// excerpt cuts a line of text around a place, between words if it has spaces there.
func (q Query) excerpt(text string, at int) string {
	start := runeStart(text, at-leadSize)
	if space := strings.IndexByte(text[start:at], ' '); start > 0 && space >= 0 {
		start += space + 1
	}
	end := runeStart(text, start+snippetSize)
	if space := strings.LastIndexByte(text[:end], ' '); end < len(text) && space > max(at, end-30) {
		end = space
	}
	var marks []match
	for m := range q.matches(text[start:]) {
		m.start, m.end = m.start+start, m.end+start
		if m.start >= end {
			break
		}
		for len(marks) > 0 && marks[len(marks)-1].end >= m.start {
			m.start, marks = min(m.start, marks[len(marks)-1].start), marks[:len(marks)-1]
		}
		m.end = min(m.end, end)
		marks = append(marks, m)
	}
	var out strings.Builder
	if start > 0 {
		out.WriteString("…")
	}
	for _, m := range marks {
		out.WriteString(html.EscapeString(text[start:m.start]) + "<mark>" + html.EscapeString(text[m.start:m.end]) + "</mark>")
		start = m.end
	}
	out.WriteString(html.EscapeString(text[start:end]))
	if end < len(text) {
		out.WriteString("…")
	}
	return out.String()
}
