package note

import (
	"regexp"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const maxNameRunes = 64

// A counted repeat would copy the classes, which takes milliseconds at each start.
var namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN][\pL\pM\pN._@+-]*$`) })

// CleanName checks the name of a user, peer, kb, topic or webhook, and returns
// its NFC form. Such a name is safe as a folder, in a glob and on a terminal.
func CleanName(kind, raw string) (string, error) {
	name := norm.NFC.String(raw)
	if utf8.RuneCountInString(name) > maxNameRunes || !namePattern().MatchString(name) {
		return "", Errorf(BadInput, "%.80q cannot name a %s; use 1 to 64 letters, digits or . _ @ + -, and start with a letter or digit", raw, kind)
	}
	return name, nil
}

// CleanLabel is CleanName for a name that is kept in lower case: a kb's or a topic's.
func CleanLabel(kind, raw string) (string, error) {
	name, err := CleanName(kind, raw)
	return Label(name), err
}
