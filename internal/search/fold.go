package search

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/notewire/notewire/note"
)

// plainLetters are those that people leave plain but Unicode does not decompose.
var plainLetters = map[rune]string{
	'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'ħ': "h", 'ı': "i", 'æ': "ae", 'œ': "oe", 'þ': "th",
	'ٱ': "ا", 'ى': "ي", 'ی': "ي", 'ة': "ه", 'ک': "ك",
}

// arabicArticles are written as part of the word that follows.
var arabicArticles = []string{"ال", "وال", "بال", "كال", "فال", "لل"}

// fold returns the one spelling of a word: no case, accents or width. Keys are
// stored, so a change here needs a migration that empties the index.
func fold(written string) string {
	if !strings.ContainsFunc(written, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(written[:min(len(written), longestWord)])
	}
	if r, size := utf8.DecodeRuneInString(written); size == len(written) && isFoldedCharacter(r) {
		return written
	}
	slot := &recentFolds[maphash.String(foldSeed, written)%uint64(len(recentFolds))]
	if recent := slot.Load(); recent != nil && recent.written == written {
		return recent.folded
	}
	folded := foldUnicode(written)
	if len(written) <= longestWord {
		slot.Store(&folding{strings.Clone(written), folded})
	}
	return folded
}

type folding struct{ written, folded string }

// Words repeat, and folding them is most of the work of reading Arabic or Russian.
// Each slot has the last word that fell into it.
var (
	recentFolds [1 << 13]atomic.Pointer[folding]
	foldSeed    = maphash.MakeSeed()
)

func foldUnicode(written string) string {
	if strings.ContainsFunc(written, func(r rune) bool { return !isSimple(r) }) {
		written = norm.NFKD.String(note.Fold(norm.NFKC.String(written)))
	}
	var plain strings.Builder
	for _, r := range written {
		switch replacement, replaced := plainLetters[r]; {
		case replaced:
			plain.WriteString(replacement)
		case '٠' <= r && r <= '٩' || '۰' <= r && r <= '۹':
			plain.WriteRune('0' + r&0xF)
		case !isAccent(r) && !isInvisible(r) && classOf(r) != gap:
			plain.WriteRune(r)
		}
	}
	folded := norm.NFC.String(plain.String())
	for _, article := range arabicArticles {
		if rest, ok := strings.CutPrefix(folded, article); ok && utf8.RuneCountInString(rest) >= 3 {
			folded = rest
			break
		}
	}
	return strings.ToValidUTF8(folded[:min(len(folded), longestWord)], "")
}

// isFoldedCharacter reports a common one of Chinese, Japanese or Korean that folding leaves alone.
func isFoldedCharacter(r rune) bool {
	return 'ぁ' <= r && r <= 'ゖ' || 'ァ' <= r && r <= 'ヺ' || r == 'ー' || 0x4E00 <= r && r <= 0x9FFF || 0xAC00 <= r && r <= 0xD7A3
}

// isSimple reports a common letter with no case to fold and nothing to decompose.
func isSimple(r rune) bool { return 'ا' <= r && r <= 'ي' || 'а' <= r && r <= 'я' && r != 'й' }

// isAccent reports whether a mark is one that writers may leave out: those of
// Latin, Greek, Cyrillic, Hebrew and Arabic, but not the vowels of Indic scripts.
func isAccent(r rune) bool {
	return r == 'ـ' || r < 0x900 && unicode.IsMark(r)
}

// isInvisible reports a soft hyphen, a joiner or a variation selector.
func isInvisible(r rune) bool {
	return r == 0xAD || r == 0x200C || r == 0x200D || r == 0x2060 || 0xFE00 <= r && r <= 0xFE0F || 0xE0100 <= r && r <= 0xE01EF
}
