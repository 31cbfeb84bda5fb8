package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

// readGrant holds the flags of an access that can only read.
type readGrant struct {
	Subgraph []string `placeholder:"NAME" help:"Read the notes that carry this subgraph. Repeatable."`
	Read     []string `sep:"none" placeholder:"GLOB" help:"Read the paths that match this glob, such as 'docs/**'. Repeatable."`
}

// fullGrant holds the flags of any access.
type fullGrant struct {
	readGrant
	Write []string `sep:"none" placeholder:"GLOB" help:"Read and write the paths that match this glob. Repeatable."`
	// A NOTEWIRE_KB that was set for reading must not grant anything.
	Kb []string `env:"NOTEWIRE_GRANT_KB" placeholder:"NAME" help:"Read this remote knowledge base. Repeatable."`
}

func (g readGrant) access() client.Access { return client.Access{Subgraphs: g.Subgraph, Read: g.Read} }

func (g fullGrant) access() client.Access {
	return client.Access{Subgraphs: g.Subgraph, Read: g.Read, Write: g.Write, Kbs: g.Kb}
}

// regrant holds the flags that say how a grant meets the access that is there.
// It replaces it by default, so that a slip shares too little and not too much.
type regrant struct {
	Add  bool `xor:"regrant" help:"Keep the present access too, instead of replacing it."`
	None bool `xor:"regrant" help:"Take all access away."`
}

// apply returns the whole new access.
func (r regrant) apply(present, given client.Access) (client.Access, error) {
	switch {
	case r.None && !allowsNothing(given):
		return given, usagef("--none cannot go with a grant")
	case !r.None && allowsNothing(given):
		return given, usagef("say what to grant, such as --read 'docs/**' or --subgraph NAME, or pass --none")
	case !r.Add:
		return given, nil
	}
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	return client.Access{
		Subgraphs: union(present.Subgraphs, given.Subgraphs),
		Read:      union(present.Read, given.Read),
		Write:     union(present.Write, given.Write),
		Kbs:       union(present.Kbs, given.Kbs),
	}, nil
}

// tellLoss says what a new access no longer lists.
func (r regrant) tellLoss(before, after client.Access) {
	kept := rules(after)
	lost := slices.DeleteFunc(rules(before), func(rule string) bool { return slices.Contains(kept, rule) })
	if len(lost) > 0 && !r.None {
		tell("This replaced: %s. To keep what is there, pass --add.", strings.Join(lost, ", "))
	}
}

// accessInput returns an access as the schema's AccessInput. It warns of a folder's
// bare name: unlike a filter, a grant is never widened to what may have been meant.
func accessInput(access client.Access) client.Variables {
	for _, glob := range slices.Concat(access.Read, access.Write) {
		if looksLikeFolder(glob) && !strings.HasSuffix(glob, "/") {
			tell("warning: '%s' names one note; for a folder, write '%[1]s/**'", glob)
		}
	}
	return client.Variables{"subgraphs": access.Subgraphs, "read": access.Read, "write": access.Write, "kbs": access.Kbs}
}

func allowsNothing(access client.Access) bool { return !access.All && len(rules(access)) == 0 }

// describeAccess puts an access into one line.
func describeAccess(access client.Access) string {
	switch {
	case access.All:
		return "everything"
	case allowsNothing(access):
		return "nothing"
	}
	return strings.Join(rules(access), ", ")
}

func rules(access client.Access) []string {
	var all []string
	add := func(kind string, names []string) {
		for _, name := range names {
			if strings.ContainsAny(name, " ,") {
				name = strconv.Quote(name)
			}
			all = append(all, kind+" "+name)
		}
	}
	add("subgraph", access.Subgraphs)
	add("read", access.Read)
	add("write", access.Write)
	add("kb", access.Kbs)
	return all
}

// sameName compares names as the hub does.
func sameName(a, b string) bool { return note.Fold(a) == note.Fold(b) }
