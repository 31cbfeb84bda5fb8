package note

import (
	"regexp"

	"golang.org/x/text/unicode/norm"
)

var namePattern = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN._@+-]{0,63}$`)

// CleanName checks the name of a user, peer, kb, topic or webhook, and returns
// its NFC form. Such a name is safe as a folder, in a glob and on a terminal.
func CleanName(kind, raw string) (string, error) {
	name := norm.NFC.String(raw)
	if !namePattern.MatchString(name) {
		return "", Errorf(BadInput, "%.80q cannot name a %s; use 1 to 64 letters, digits or . _ @ + -, and start with a letter or digit", raw, kind)
	}
	return name, nil
}
