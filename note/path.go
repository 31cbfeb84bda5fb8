package note

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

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
