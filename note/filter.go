package note

import (
	"math"
	"slices"
)

// Filter selects notes, as a caller wrote it.
type Filter struct {
	IncludePatterns []string `json:"includePatterns,omitempty"`
	ExcludePatterns []string `json:"excludePatterns,omitempty"`
	Types           []string `json:"types,omitempty"`
	Topics          []string `json:"topics,omitempty"`
}

// TopicFolder returns the folder of a topic's messages, with its closing slash.
func TopicFolder(topic string) string { return "topics/" + topic + "/" }

// Matcher is a checked Filter. The zero value passes everything.
type Matcher struct {
	include, exclude, topics Globs
	types                    []string
}

// Inside returns the Matcher for a folder, given with its closing slash or as "" for the top.
func Inside(folder string) *Matcher {
	return &Matcher{include: Globs{{literal: folder, subtree: true, forms: []string{"**"}}}}
}

// Compile checks the filter.
func (f Filter) Compile(limits Limits) (*Matcher, error) {
	entries := len(f.IncludePatterns) + len(f.ExcludePatterns) + len(f.Types) + len(f.Topics)
	err := CheckLimit("the number of patterns in the filter", entries, limits.MaxPatterns, "max-patterns")
	if err != nil {
		return nil, err
	}
	matcher := &Matcher{}
	if matcher.include, err = ParseGlobs(f.IncludePatterns, limits); err != nil {
		return nil, err
	}
	if matcher.exclude, err = ParseGlobs(f.ExcludePatterns, limits); err != nil {
		return nil, err
	}
	for _, topic := range f.Topics {
		name, err := CleanLabel("topic", topic)
		if err != nil {
			return nil, err
		}
		matcher.topics = append(matcher.topics, TrustedGlob(TopicFolder(name)+"**"))
	}
	for _, name := range f.Types {
		label := Label(name)
		if label == "" || !fitsLabel(label) {
			return nil, Errorf(BadInput, "no note can have the type %.80q; give one line of 1 to %d characters, or leave it out", name, maxLabelRunes)
		}
		matcher.types = append(matcher.types, label)
	}
	slices.Sort(matcher.types)
	matcher.types = slices.Compact(matcher.types)
	return matcher, nil
}

// Match reports whether a state passes the filter.
func (m *Matcher) Match(s *State) bool {
	return (len(m.include) == 0 || m.include.Match(s.Path)) &&
		(len(m.topics) == 0 || m.topics.Match(s.Path)) &&
		(len(m.types) == 0 || slices.Contains(m.types, s.Type)) &&
		!m.exclude.Match(s.Path)
}

// Types returns the types of which a note must have one, or none for any.
func (m *Matcher) Types() []string { return m.types }

// Depth returns the most slashes that a path which passes can have.
func (m *Matcher) Depth() int {
	if len(m.include) == 0 {
		return math.MaxInt
	}
	return m.include.Depth()
}

// FillsReach reports whether every state within Reach passes.
func (m *Matcher) FillsReach() bool {
	return len(m.exclude)+len(m.topics)+len(m.types) == 0 && !slices.ContainsFunc(m.include, func(glob Glob) bool { return !glob.subtree })
}

// Reach bounds what the filter passes.
func (m *Matcher) Reach() Reach {
	reach := Everywhere()
	if len(m.types) > 0 {
		reach = nil
		for _, name := range m.types {
			reach = append(reach, Key{TypeKey, name})
		}
	}
	for _, globs := range []Globs{m.include, m.topics} {
		if len(globs) > 0 {
			reach = reach.Narrower(globs.Reach())
		}
	}
	return reach
}
