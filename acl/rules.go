package acl

import (
	"slices"

	"github.com/notewire/notewire/note"
)

// Rules is an access as it is written, stored and shown.
type Rules struct {
	Subgraphs []string `json:"subgraphs,omitempty"`
	Read      []string `json:"read,omitempty"`
	Write     []string `json:"write,omitempty"`
	Kbs       []string `json:"kbs,omitempty"`
}

// Clean checks the rules, and returns them in their stored spelling.
func (r Rules) Clean(limits note.Limits) (Rules, error) {
	entries := len(r.Subgraphs) + len(r.Read) + len(r.Write) + len(r.Kbs)
	if err := note.CheckLimit("the number of entries in the access", entries, limits.MaxPatterns, "max-patterns"); err != nil {
		return Rules{}, err
	}
	read, err := note.ParseGlobs(r.Read, limits)
	if err != nil {
		return Rules{}, err
	}
	write, err := note.ParseGlobs(r.Write, limits)
	if err != nil {
		return Rules{}, err
	}
	clean := Rules{Read: read.Patterns(), Write: write.Patterns()}
	for _, name := range r.Subgraphs {
		label, err := note.CleanSubgraph(name)
		if err != nil {
			return Rules{}, err
		}
		clean.Subgraphs = append(clean.Subgraphs, label)
	}
	for _, raw := range r.Kbs {
		name, err := note.CleanLabel("kb", raw)
		if err != nil {
			return Rules{}, err
		}
		clean.Kbs = append(clean.Kbs, name)
	}
	return Rules{}.Union(clean), nil
}

// Union returns the rules of both, each once, in the order given.
func (r Rules) Union(other Rules) Rules {
	return Rules{
		Subgraphs: union(r.Subgraphs, other.Subgraphs),
		Read:      union(r.Read, other.Read),
		Write:     union(r.Write, other.Write),
		Kbs:       union(r.Kbs, other.Kbs),
	}
}

func union(a, b []string) []string {
	all := slices.Clone(a)
	for _, item := range b {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}

// Sorted returns the one order in which rules that say the same are equal.
func (r Rules) Sorted() Rules {
	sorted := func(items []string) []string { return slices.Sorted(slices.Values(items)) }
	return Rules{sorted(r.Subgraphs), sorted(r.Read), sorted(r.Write), sorted(r.Kbs)}
}
