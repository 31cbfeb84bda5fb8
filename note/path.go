package note

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// CleanPath returns the NFC form of a path, or says why it is not one.
func CleanPath(raw string, limits Limits) (string, error) {
	clean := norm.NFC.String(raw)
	if err := CheckLimit("the path's length in bytes", len(clean), limits.MaxPathBytes, "max-path-bytes"); err != nil {
		return "", err
	}
	if fault := pathFault(clean); fault != "" {
		return "", Errorf(BadPath, "the path %q %s; write it like folder/note.md", raw, fault).With("path", raw)
	}
	return clean, nil
}

func pathFault(p string) string {
	switch {
	case p == "":
		return "is empty"
	case !utf8.ValidString(p):
		return "is not UTF-8"
	case strings.ContainsFunc(p, unicode.IsControl):
		return "has a control character"
	case strings.Contains(p, `\`):
		return "has a backslash"
	case p[0] == '/':
		return "starts with a slash"
	}
	for part := range strings.SplitSeq(p, "/") {
		if part == "" || part == "." || part == ".." {
			return `has an empty, "." or ".." part`
		}
	}
	return ""
}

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

// IsMarkdown reports whether a file name ends in .md, in any letter case.
func IsMarkdown(name string) bool {
	return strings.EqualFold(path.Ext(name), ".md")
}

// Stem returns the last part of a path without its .md.
func Stem(p string) string {
	name := path.Base(p)
	if IsMarkdown(name) {
		return name[:len(name)-len(".md")]
	}
	return name
}
