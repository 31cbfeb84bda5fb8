package note_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/note"
)

func TestFilterPassesOnlyWhatEveryPartAllows(t *testing.T) {
	states := []note.State{
		{Path: "a.md"},
		{Path: "work/b.md", Type: "task"},
		{Path: "work/old/c.md", Type: "task"},
		{Path: "topics/news/d.md", Type: "post"},
	}
	for _, c := range []struct {
		filter note.Filter
		want   string
	}{
		{note.Filter{}, "abcd"},
		{note.Filter{IncludePatterns: []string{}}, "abcd"},
		{note.Filter{IncludePatterns: []string{"work/**", "*.md"}}, "abc"},
		{note.Filter{ExcludePatterns: []string{"**/old/**"}}, "abd"},
		{note.Filter{Types: []string{" TASK", "task"}}, "bc"},
		{note.Filter{Topics: []string{"News"}}, "d"},
		{note.Filter{IncludePatterns: []string{"work/old/*"}, Types: []string{"task", "post"}}, "c"},
		{note.Filter{IncludePatterns: []string{"work/**"}, ExcludePatterns: []string{"work/**"}}, ""},
	} {
		matcher, err := c.filter.Compile(limits)
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for _, state := range states {
			if matcher.Match(&state) {
				got.WriteString(note.Stem(state.Path))
				if !inReach(matcher.Reach(), &state) {
					t.Errorf("%+v passes %q outside its reach %v", c.filter, state.Path, matcher.Reach())
				}
			}
		}
		if got.String() != c.want {
			t.Errorf("%+v passes %q, want %q", c.filter, got.String(), c.want)
		}
	}
}

func TestFilterRefusals(t *testing.T) {
	half := slices.Repeat([]string{"a"}, 51)
	for _, c := range []struct {
		filter note.Filter
		want   note.Code
	}{
		{note.Filter{IncludePatterns: half, Types: half}, note.LimitExceeded},
		{note.Filter{IncludePatterns: slices.Repeat([]string{"{a,b}{c,d}"}, 26)}, note.LimitExceeded},
		{note.Filter{ExcludePatterns: []string{"a["}}, note.BadInput},
		{note.Filter{Types: []string{" "}}, note.BadInput},
		{note.Filter{Types: []string{strings.Repeat("x", 101)}}, note.BadInput},
		{note.Filter{Topics: []string{"*"}}, note.BadInput},
	} {
		if _, err := c.filter.Compile(limits); note.CodeOf(err) != c.want {
			t.Errorf("%+v: %v, want %s", c.filter, err, c.want)
		}
	}
}

func TestStateKeys(t *testing.T) {
	state := note.State{Path: "a/b/c.md", Type: "task", Subgraphs: []string{"team"}}
	want := []note.Key{
		{Kind: note.FolderKey},
		{Kind: note.TypeKey, Name: "task"},
		{Kind: note.FolderKey, Name: "a/"},
		{Kind: note.FolderKey, Name: "a/b/"},
		{Kind: note.SubgraphKey, Name: "team"},
	}
	if got := slices.Collect(state.Keys()); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestNarrowerPicksTheDeeperReach(t *testing.T) {
	deep := note.Reach{{Kind: note.FolderKey, Name: "a/b/"}}
	label := note.Reach{{Kind: note.SubgraphKey, Name: "team"}}
	for _, c := range [][2]note.Reach{{deep, label}, {label, note.Everywhere()}, {deep, slices.Concat(deep, note.Everywhere())}, {nil, deep}} {
		if !slices.Equal(c[0].Narrower(c[1]), c[0]) || !slices.Equal(c[1].Narrower(c[0]), c[0]) {
			t.Errorf("%v should be narrower than %v", c[0], c[1])
		}
	}
}
