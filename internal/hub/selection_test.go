package hub_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/hub/hubfixture"
	"github.com/notewire/notewire/note"
)

// Whichever index a list takes, it must give what a plain look at every note gives.
func TestListsCountsAndFoldersAgreeWithAPlainScan(t *testing.T) {
	h, ctx, random := hubfixture.New(t), t.Context(), rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	var edits []note.Edit
	for i := range 600 {
		path := pick("a", "a.md", "x.md", "n")
		for range random.IntN(4) {
			path = pick("a", "a", "a b", "a0", "é", "[z]") + "/" + path
		}
		front := fmt.Sprintf("---\ntype: %s\nsubgraph: %s\nn: %d\n---\n", pick("task", "", "", ""), pick("team", "", "", "", "", "", "", "", "", ""), i%20)
		edits = append(edits, hubfixture.Upsert(strings.Replace(path, "n", fmt.Sprint(i, ".md"), 1), front))
	}
	h.Edit(t, edits...)
	every := must(h.Notes.Notes(ctx, h.Admin, hub.ListQuery{First: 1000})).Notes
	sessions := []*auth.Session{h.Admin}
	for i, rules := range []acl.Rules{{}, {Read: []string{"a/**", "a/a/**", "é/*"}}, {Subgraphs: []string{"team"}}, {Read: []string{"a0/**"}, Subgraphs: []string{"team"}}, {Read: []string{"**/x.md"}}} {
		sessions = append(sessions, h.User(t, fmt.Sprint("user", i), rules))
	}
	globs := []string{"*", "**", "a/*", "a/**", "a/a/**", "a b/**", "*/*", "**/a.md", "{a,é}/*/x.md", `\[z\]/**`, "a[.-0]*", "a/a", "é/**"}
	for range 300 {
		session := sessions[random.IntN(len(sessions))]
		query := hub.ListQuery{First: 40, Order: note.Order(pick("PATH", "NEWEST"))}
		for range random.IntN(3) {
			query.Filter.IncludePatterns = append(query.Filter.IncludePatterns, pick(globs...))
		}
		switch random.IntN(6) {
		case 0:
			query.Filter.ExcludePatterns = []string{pick(globs...)}
		case 1:
			query.Filter.Types = []string{"task"}
		case 2:
			query.Where = []note.FieldMatch{{Field: "n", Equals: 3}}
		}
		reader, matcher := must(session.Reader(ctx)), must(query.Filter.Compile(note.DefaultLimits()))
		where := must(note.CompileWhere(query.Where, note.DefaultLimits()))
		readable := slices.DeleteFunc(slices.Clone(every), func(e *note.Entry) bool { return !reader.CanRead(&e.State) })
		want := slices.DeleteFunc(slices.Clone(readable), func(e *note.Entry) bool { return !matcher.Match(&e.State) || !where.Match(&e.State) })
		if query.Order == note.Newest {
			slices.SortFunc(want, func(a, b *note.Entry) int { return int(b.Version - a.Version) })
		}
		var got []*note.Entry
		for more := true; more; {
			list := must(h.Notes.Notes(ctx, session, query))
			if got, more = append(got, list.Notes...), list.HasMore; more {
				query.After = *list.EndCursor
			} else if list.TotalCount() != len(want) || !slices.Equal(got, want) {
				t.Fatalf("%s, %+v: listed %d and counted %d, want %d", reader.Name, query, len(got), list.TotalCount(), len(want))
			}
		}

		parent := pick("", "a/", "a/a/", "[z]/", "absent/")
		wantFolders, gotFolders := map[string]int{}, map[string]int{}
		for _, entry := range readable {
			if rest, inside := strings.CutPrefix(entry.Path, parent); inside && strings.Contains(rest, "/") {
				wantFolders[parent+rest[:strings.Index(rest, "/")]]++
			}
		}
		folders := must(h.Notes.Folders(ctx, session, strings.TrimSuffix(parent, "/")))
		for _, folder := range folders {
			gotFolders[folder.Path] = folder.NoteCount
		}
		if len(folders) != len(wantFolders) || !maps.Equal(gotFolders, wantFolders) {
			t.Fatalf("%s sees in %q the folders %v, want %v", reader.Name, parent, folders, wantFolders)
		}
	}
}
