package folder

import (
	"slices"
	"strings"

	"github.com/notewire/notewire/note"
)

// Scope says which notes take part, and where the folder stands in the hub.
type Scope struct {
	// Prefix is the hub's folder that the local one stands for.
	Prefix string
	// Include and Exclude are globs, relative to the local folder. One that
	// matches a folder covers all that is in it.
	Include, Exclude []string
}

// selection is a checked Scope.
type selection struct {
	prefix           string // empty, or ends in a slash
	include, exclude note.Globs
	excludedFolders  note.Globs
}

func (s Scope) compile() (*selection, error) {
	limits := note.DefaultLimits()
	sel := &selection{}
	var err error
	if prefix := strings.Trim(s.Prefix, "/"); prefix != "" {
		if sel.prefix, err = note.CleanPath(prefix, limits); err != nil {
			return nil, err
		}
		sel.prefix += "/"
	}
	if sel.include, err = note.ParseGlobs(withSubtrees(s.Include), limits); err != nil {
		return nil, err
	}
	if sel.exclude, err = note.ParseGlobs(withSubtrees(s.Exclude), limits); err != nil {
		return nil, err
	}
	for _, pattern := range sel.exclude.Patterns() {
		if folder, ok := strings.CutSuffix(pattern, "/**"); ok {
			sel.excludedFolders = append(sel.excludedFolders, note.TrustedGlob(folder))
		}
	}
	return sel, nil
}

func withSubtrees(patterns []string) []string {
	var all []string
	for _, pattern := range patterns {
		pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/")
		all = append(all, pattern)
		if !note.IsMarkdown(pattern) && !strings.HasSuffix(pattern, "**") {
			all = append(all, pattern+"/**")
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (s *selection) has(path string) bool {
	return (len(s.include) == 0 || s.include.Match(path)) && !s.exclude.Match(path)
}

// enters reports whether a folder may hold a selected note.
func (s *selection) enters(folder string) bool {
	inside := folder + "/"
	return !s.excludedFolders.Match(folder) && (len(s.include) == 0 ||
		slices.ContainsFunc(s.include, func(glob note.Glob) bool {
			return strings.HasPrefix(inside, glob.Folder()) || strings.HasPrefix(glob.Folder(), inside)
		}))
}

// local turns the hub's path into the folder's.
func (s *selection) local(hubPath string) (path string, selected bool) {
	path, selected = strings.CutPrefix(hubPath, s.prefix)
	return path, selected && path != "" && s.has(path)
}

// filter says the same to the hub.
func (s *selection) filter() note.Filter {
	prefixed := func(patterns []string) []string {
		for i := range patterns {
			patterns[i] = note.EscapeGlob(s.prefix) + patterns[i]
		}
		return patterns
	}
	include := s.include.Patterns()
	if len(include) == 0 && s.prefix != "" {
		include = []string{"**"}
	}
	return note.Filter{IncludePatterns: prefixed(include), ExcludePatterns: prefixed(s.exclude.Patterns())}
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.Contains(name, "/.") }

// checkWritable refuses a hub's path that must never become a file.
func checkWritable(path string) error {
	clean, err := note.CleanPath(path, note.DefaultLimits())
	switch {
	case err != nil:
		return err
	case clean != path:
		return note.Errorf(note.BadPath, "not written, as the path is not in Unicode form NFC; check that the hub is a Notewire hub")
	case isHidden(path):
		return note.Errorf(note.BadPath, "not written, as a part of the path starts with a dot; move the note, or leave it out with --exclude")
	case !note.IsMarkdown(path):
		return note.Errorf(note.BadPath, "not written, as the path does not end in .md; move the note, or leave it out with --exclude")
	}
	return nil
}
