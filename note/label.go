package note

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const maxLabelRunes = 100

// commas separate subgraphs, on Latin, CJK and Arabic keyboards.
const commas = ",，、،"

var caseFolder = cases.Fold()

// Fold returns a key that is equal for texts that differ only in letter case
// or Unicode form.
func Fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	return norm.NFC.String(caseFolder.String(norm.NFD.String(text)))
}

// Label returns the spelling in which a type or a subgraph's name is stored,
// shown and compared.
func Label(name string) string {
	// Going through upper case joins the two lower-case sigmas, and leaves ß readable.
	return norm.NFC.String(strings.ToLower(strings.ToUpper(norm.NFC.String(strings.TrimSpace(name)))))
}

func fitsLabel(label string) bool {
	return utf8.RuneCountInString(label) <= maxLabelRunes && !strings.ContainsFunc(label, unicode.IsControl)
}

// CleanSubgraph returns the Label of a subgraph's name, and refuses a name that
// no note can carry.
func CleanSubgraph(name string) (string, error) {
	label := Label(name)
	if label == "" || !fitsLabel(label) || strings.ContainsAny(label, commas) {
		return "", Errorf(BadInput, "%.80q cannot name a subgraph; give each name by itself, as one line of at most %d characters without commas",
			name, maxLabelRunes)
	}
	return label, nil
}
