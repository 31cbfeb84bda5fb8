package note

import (
	"math"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

const globSyntax = `*?[]{}\`

// Glob is a checked path pattern: * and ? within a name, ** across folders,
// [a-z] and {a,b}. It heeds letter case.
type Glob struct {
	pattern string
	literal string   // what every match starts with
	ending  string   // what every match ends with
	subtree bool     // the pattern is literal + "**"
	forms   []string // what it stands for, without braces
}

// ParseGlob checks a pattern.
func ParseGlob(raw string, limits Limits) (Glob, error) {
	pattern := norm.NFC.String(raw)
	if err := CheckLimit("the glob's length in bytes", len(pattern), limits.MaxPathBytes, "max-path-bytes"); err != nil {
		return Glob{}, err
	}
	if !doublestar.ValidatePattern(pattern) {
		return Glob{}, Errorf(BadInput, `the glob %q has an unclosed [ or {, or ends in \; put \ before one that is part of a name`, raw)
	}
	if fault := pathFault(strings.ReplaceAll(pattern, `\`, "")); fault != "" {
		return Glob{}, Errorf(BadInput, "the glob %q %s, so it matches no note; write it like folder/**", raw, fault)
	}
	glob := TrustedGlob(pattern)
	if glob.forms == nil {
		return Glob{}, Errorf(LimitExceeded, "the glob %.80q is too costly; use at most %d {…} combinations, "+
			"with %d bytes in all after their first *", raw, maxGlobForms, maxGlobWildBytes)
	}
	return glob, nil
}

// TrustedGlob compiles a pattern that ParseGlob accepted earlier.
func TrustedGlob(pattern string) Glob {
	end := strings.IndexAny(pattern, globSyntax)
	if end < 0 {
		return Glob{pattern: pattern, literal: pattern, forms: []string{pattern}}
	}
	literal := pattern[:end]
	atFolder := literal == "" || strings.HasSuffix(literal, "/")
	// Without its slashes, which "**/" need not match.
	ending := strings.TrimLeft(pattern[strings.LastIndexAny(pattern, globSyntax)+1:], "/")
	return Glob{pattern: pattern, literal: literal, ending: ending, subtree: atFolder && pattern[end:] == "**", forms: globForms(pattern)}
}

// EscapeGlob returns the pattern that matches just this path.
func EscapeGlob(path string) string {
	var escaped strings.Builder
	for _, r := range path {
		if strings.ContainsRune(globSyntax, r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

func (g Glob) String() string { return g.pattern }

// Folder returns the deepest folder that holds every match, with its closing
// slash, or "" for the top.
func (g Glob) Folder() string {
	return g.literal[:strings.LastIndexByte(g.literal, '/')+1]
}

// Match reports whether the path matches.
func (g *Glob) Match(path string) bool {
	return strings.HasPrefix(path, g.literal) && strings.HasSuffix(path, g.ending) &&
		(g.subtree || slices.ContainsFunc(g.forms, func(form string) bool { return doublestar.MatchUnvalidated(form, path) }))
}

// Globs matches a path that any of its members matches.
type Globs []Glob

// ParseGlobs checks each pattern, and that braces do not multiply their number.
func ParseGlobs(patterns []string, limits Limits) (Globs, error) {
	globs, forms := make(Globs, len(patterns)), 0
	for i, pattern := range patterns {
		var err error
		if globs[i], err = ParseGlob(pattern, limits); err != nil {
			return nil, err
		}
		forms += len(globs[i].forms)
		if err := CheckLimit("the number of globs, with each {…} combination counted,", forms, limits.MaxPatterns, "max-patterns"); err != nil {
			return nil, err
		}
	}
	return globs, nil
}

// Match reports whether any glob matches the path.
func (gs Globs) Match(path string) bool {
	for i := range gs {
		if gs[i].Match(path) {
			return true
		}
	}
	return false
}

// Patterns returns the globs as text.
func (gs Globs) Patterns() []string {
	patterns := make([]string, len(gs))
	for i, glob := range gs {
		patterns[i] = glob.pattern
	}
	return patterns
}

// Depth returns the most slashes that a match can have.
func (gs Globs) Depth() (most int) {
	for _, glob := range gs {
		for _, form := range glob.forms {
			if strings.Contains(form, "**") {
				return math.MaxInt
			}
			// A class may match a slash too.
			most = max(most, strings.Count(form, "/")+strings.Count(form, "["))
		}
	}
	return most
}

// Reach returns the folders outside which nothing matches.
func (gs Globs) Reach() Reach {
	reach := make(Reach, len(gs))
	for i, glob := range gs {
		reach[i] = Key{FolderKey, glob.Folder()}
	}
	return reach
}
