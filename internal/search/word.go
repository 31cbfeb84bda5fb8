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

func classOf(r rune) class {
	switch {
	case 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9':
		return letter
	case r < utf8.RuneSelf || r == utf8.RuneError:
		return gap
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
			r, size := utf8.DecodeRuneInString(text[at:])
			kind, start := classOf(r), at
			if at += size; kind == gap || kind == mark {
				continue
			}
			for at < len(text) {
				r, size = utf8.DecodeRuneInString(text[at:])
				if next := classOf(r); next != mark && (next != letter || kind != letter) {
					break
				}
				at += size
			}
			w := word{text: fold(text[start:at]), start: start}
			switch kind {
			case letter:
				suffix := languageSuffix(w.text, text[at:])
				w.text, at = w.text+suffix, at+len(suffix)
			case character:
				w.glued, characterEnd = start == characterEnd, at
			}
			if w.end = at; w.text != "" && !yield(w) {
				return
			}
		}
	}
}

// languageSuffix returns the signs after a word that make it C++ or F#.
func languageSuffix(word, rest string) string {
	if len(word) != 1 || word[0] < 'a' {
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
