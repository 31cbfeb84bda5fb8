package cli

import (
	"encoding/json"
	"strings"

	"github.com/notewire/notewire/note"
)

// FilterFlags holds the flags that select notes. Commands embed it.
type FilterFlags struct {
	Path    []string `sep:"none" placeholder:"GLOB" help:"Only this folder, or paths that match this glob, such as 'tasks/**'. Repeatable."`
	Exclude []string `sep:"none" placeholder:"GLOB" help:"Not this folder, or no paths that match this glob. Repeatable."`
	Type    []string `placeholder:"TYPE" help:"Only notes of this front-matter type. Repeatable."`
	Topic   []string `placeholder:"NAME" help:"Only messages of this topic. Repeatable."`
}

// Filter returns what the flags say.
func (f FilterFlags) Filter() note.Filter {
	return note.Filter{IncludePatterns: withFolders(f.Path), ExcludePatterns: withFolders(f.Exclude), Types: f.Type, Topics: f.Topic}
}

// withFolders lets a folder's name stand for all that is in it. As a glob it
// would match none of that, and a wait for it would never end.
func withFolders(patterns []string) (globs []string) {
	for _, pattern := range patterns {
		switch pattern = strings.TrimPrefix(pattern, "./"); {
		case strings.HasSuffix(pattern, "/"):
			globs = append(globs, pattern+"**")
		case looksLikeFolder(pattern):
			globs = append(globs, pattern, pattern+"/**")
		default:
			globs = append(globs, pattern)
		}
	}
	return globs
}

func looksLikeFolder(pattern string) bool {
	return pattern != "" && !strings.Contains(pattern, "*") && !note.IsMarkdown(pattern)
}

// parseConditions reads the values of --where.
func parseConditions(texts []string) (matches []note.FieldMatch, err error) {
	for _, text := range texts {
		match, err := parseWhere(text)
		if err != nil {
			return nil, err
		}
		matches = append(matches, match)
	}
	return matches, nil
}

// parseWhere reads FIELD=VALUE, FIELD or !FIELD. As in front matter, 3 is a
// number and true a boolean unless they are quoted.
func parseWhere(text string) (note.FieldMatch, error) {
	field, value, hasValue := strings.Cut(text, "=")
	field, absent := strings.CutPrefix(strings.TrimSpace(field), "!")
	value = strings.TrimSpace(value)
	switch {
	case field == "" || strings.ContainsAny(field, "!<>") || hasValue && (absent || strings.HasPrefix(value, "=")):
		return note.FieldMatch{}, usagef("--where %q is none of FIELD=VALUE, FIELD and !FIELD", text)
	case !hasValue:
		return note.FieldMatch{Field: field, Exists: new(!absent)}, nil
	case value != "null" && json.Valid([]byte(value)):
		return note.FieldMatch{Field: field, Equals: json.RawMessage(value)}, nil
	}
	return note.FieldMatch{Field: field, Equals: value}, nil
}
