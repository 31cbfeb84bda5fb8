package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// longestWord is where a word is cut off, in bytes.
const longestWord = 64

// word is a folded word, or one character of a script that has no spaces.
type word struct {
	text string
	// start and end are its place in the text as written.
	start, end int
	// glued is set on such a character if it comes straight after another.
	glued bool
}

type class uint8

const (
	gap class = iota
	letter
	// character is a letter of a script that has no spaces.
	character
	// mark belongs to what stands before it.
	mark
	symbol
)

var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// isPlain has the bytes that are letters and fold to themselves.
var isPlain = func() (plain [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		plain[c] = true
	}
	return plain
}()

// classAt returns the class and the size of the character at a place.
func classAt(text string, at int) (class, int) {
	switch c := text[at]; {
	case isPlain[c]:
		return letter, 1
	case c == ' ':
		return gap, 1
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	return classOf(r), size
}

func classOf(r rune) class {
	switch {
	case 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || isSimple(r):
		return letter
	case r < utf8.RuneSelf || r == utf8.RuneError:
		return gap
	case isFoldedCharacter(r):
		return character
	// Half-width voicing marks, and the later parts of a decomposed Hangul syllable.
	case r == 0xFF9E || r == 0xFF9F || 0x1160 <= r && r <= 0x11FF || isInvisible(r):
		return mark
	case unicode.IsLetter(r) || unicode.IsNumber(r):
		if r >= 0xE00 && (r == 'ー' || r == 'ｰ' || unicode.In(r, unspaced...)) {
			return character
		}
		return letter
	case unicode.IsMark(r):
		return mark
	case r >= 0x2600 && unicode.Is(unicode.So, r):
		return symbol
	}
	return gap
}

// words yields the words of a text.
func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		characterEnd := -1
		for at := 0; at < len(text); {
			kind, size := classAt(text, at)
			start := at
			if at += size; kind == gap || kind == mark {
				continue
			}
			// Most words are lower-case ASCII, and need no folding.
			plain := isPlain[text[start]]
			for plain && at < len(text) && isPlain[text[at]] {
				at++
			}
			for at < len(text) {
				next, size := classAt(text, at)
				if next != mark && (next != letter || kind != letter) {
					break
				}
				at, plain = at+size, false
			}
			w := word{text: text[start:at], start: start}
			if !plain || len(w.text) > longestWord {
				w.text = fold(w.text)
			}
			switch {
			case kind == letter && len(w.text) == 1:
				suffix := languageSuffix(w.text[0], text[at:])
				w.text, at = w.text+suffix, at+len(suffix)
			case kind == character:
				w.glued, characterEnd = start == characterEnd, at
			}
			if w.end = at; w.text != "" && !yield(w) {
				return
			}
		}
	}
}

// languageSuffix returns the signs after a one-letter word that make it C++ or F#.
func languageSuffix(name byte, rest string) string {
	if name < 'a' {
		return ""
	}
	if strings.HasPrefix(rest, "++") {
		return "++"
	}
	if after, sharp := strings.CutPrefix(rest, "#"); sharp && (after == "" || classOf(rune(after[0])) != letter || after[0] >= utf8.RuneSelf) {
		return "#"
	}
	return ""
}
