package acl

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/notewire/notewire/note"
)

// Access is a set of Rules, or everything, ready to be asked.
type Access struct {
	Rules
	All bool

	readable, writable note.Globs
	digest             string
}

// Everything and Nothing are the two ends of Access.
var (
	Everything = &Access{All: true, digest: "all"}
	Nothing    = Compile(Rules{})
)

// Compile readies rules that Clean returned.
func Compile(rules Rules) *Access {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", rules.Sorted()))
	access := &Access{Rules: rules, digest: base64.RawURLEncoding.EncodeToString(sum[:18])}
	for _, pattern := range union(rules.Read, rules.Write) {
		access.readable = append(access.readable, note.TrustedGlob(pattern))
	}
	for _, pattern := range rules.Write {
		access.writable = append(access.writable, note.TrustedGlob(pattern))
	}
	return access
}

// Digest is equal for accesses that have the same rules.
func (a *Access) Digest() string { return a.digest }

// ReadsNothing reports whether no note can be readable.
func (a *Access) ReadsNothing() bool {
	return !a.All && len(a.readable) == 0 && len(a.Subgraphs) == 0
}

func (a *Access) reads(state *note.State) bool {
	return a.All || a.readable.Match(state.Path) || slices.ContainsFunc(state.Subgraphs, a.holds)
}

func (a *Access) holds(subgraph string) bool { return a.All || slices.Contains(a.Subgraphs, subgraph) }

func (a *Access) writes(path string) bool { return a.All || a.writable.Match(path) }

func (a *Access) uses(kb string) bool { return a.All || slices.Contains(a.Kbs, kb) }

// Reason names the rule that makes a state readable, or is "" if none does.
func (a *Access) Reason(state *note.State) string {
	if a.All {
		return "may read everything"
	}
	if i := slices.IndexFunc(state.Subgraphs, a.holds); i >= 0 {
		return "subgraph " + state.Subgraphs[i]
	}
	for i := range a.readable {
		if a.readable[i].Match(state.Path) {
			return "path matches " + a.readable[i].String()
		}
	}
	return ""
}

func (a *Access) reach() note.Reach {
	if a.All {
		return note.Everywhere()
	}
	reach := a.readable.Reach()
	for _, subgraph := range a.Subgraphs {
		reach = append(reach, note.Key{Kind: note.SubgraphKey, Name: subgraph})
	}
	return reach
}
