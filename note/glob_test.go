package note_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/note"
)

var limits = note.DefaultLimits()

func TestGlobMatch(t *testing.T) {
	for _, c := range []struct{ pattern, matches, misses string }{
		{"a.md", "a.md", "A.md a.md.md a.md/b"},
		{"**", "a.md a/b/.c.md", ""},
		{"*", "a.md", "a/b.md"},
		{"ja/**", "ja/a.md ja/b/c.md", "ja jam/a.md JA/a.md x/ja/a.md"},
		{"**/*.md", "a.md a/b/c.md", "a.txt"},
		{"a/**/b.md", "a/b.md a/x/y/b.md", "a/xb.md b.md"},
		{"**/a/**/b/**/c/**", "a/b/c/d x/a/y/b/z/c/d", "a/b/c a/c/b/d"},
		{"?.md", "a.md 語.md", "ab.md .md"},
		{"a?b", "a-b", "a/b"},
		{"cafe\u0301/*", "café/a.md", "cafe/a.md"},
		{"{a,b/{c,d}}/*.md", "a/x.md b/d/x.md", "b/x.md c/x.md"},
		{"a{,b},c", "a,c ab,c", "a c"},
		{"[a-c,{].md", "b.md ,.md {.md", "d.md"},
		{`a\*\{b,c\}`, "a*{b,c}", "ax{b,c} a*b"},
		{"team/*/**", "team/a/b.md team/a/b/c.md", "team/secret.md"},
		{"{team/*/**,b/**}", "team/a/b.md b/c.md", "team/secret.md b"},
		{"open/*[!_]*", "open/a.md", "open/deeper/a.md open/_"},
		{"a[^_-]b", "axb a.b", "a/b a-b a_b"},
	} {
		glob, err := note.ParseGlob(c.pattern, limits)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range strings.Fields(c.matches) {
			if !glob.Match(path) || !strings.HasPrefix(path, glob.Folder()) {
				t.Errorf("%q, in the folder %q, misses %q", c.pattern, glob.Folder(), path)
			}
		}
		for _, path := range strings.Fields(c.misses) {
			if glob.Match(path) {
				t.Errorf("%q matches %q", c.pattern, path)
			}
		}
	}
}

func TestGlobRefusals(t *testing.T) {
	for want, patterns := range map[note.Code][]string{
		note.BadInput: {"", "/a/**", "a/", "./a", "a/../b", "a[", "{a,b", "a}", `a\`, "a\nb"},
		note.LimitExceeded: {
			strings.Repeat("a", 1025),
			strings.Repeat("{a,b}", 7),
			strings.Repeat("{,}", 300),
			"{" + strings.Repeat("{a,b}", 6) + ",c}",
			"{" + strings.Repeat("a,", 64) + "a}",
			"*" + strings.Repeat("a", 600),
			strings.Repeat("{a,b}", 6) + "*" + strings.Repeat("a", 20),
			strings.Repeat("{a,b}", 6) + strings.Repeat("a", 900),
		},
	} {
		for _, pattern := range patterns {
			if _, err := note.ParseGlob(pattern, limits); note.CodeOf(err) != want {
				t.Errorf("%.60q: %v, want %s", pattern, err, want)
			}
		}
	}
}

func FuzzEscapeGlob(f *testing.F) {
	f.Add("what? [1] {a,b}*.md")
	f.Add(strings.Repeat("{a,b}", 20))
	f.Fuzz(func(t *testing.T, raw string) {
		path, err := note.CleanPath(raw, limits)
		if err != nil || len(path) > 200 {
			t.Skip()
		}
		glob, err := note.ParseGlob(note.EscapeGlob(path), limits)
		if err != nil || !glob.Match(path) || glob.Match(path+"x") || glob.Match("x"+path) {
			t.Fatalf("%q does not match just %q: %v", glob, path, err)
		}
	})
}

// A match outside its glob's reach would never wake the reader.
func FuzzGlobStaysInReach(f *testing.F) {
	f.Add("a/{b,c/**}", "a/c/d.md")
	f.Add(`a\/[!]b]*`, "a/c")
	f.Add("a[+-9]b", "a/b")
	f.Fuzz(func(t *testing.T, pattern, path string) {
		globs, err := note.ParseGlobs([]string{pattern}, limits)
		if err == nil && globs.Match(path) && !inReach(globs.Reach(), &note.State{Path: path}) {
			t.Fatalf("%q matches %q outside %v", pattern, path, globs.Reach())
		}
		if err == nil && globs.Match(path) && strings.Count(path, "/") > globs.Depth() {
			t.Fatalf("%q matches %q below its depth of %d", pattern, path, globs.Depth())
		}
	})
}

func inReach(reach note.Reach, state *note.State) bool {
	for key := range state.Keys() {
		if slices.Contains(reach, key) {
			return true
		}
	}
	return false
}

func BenchmarkCostliestGlob(b *testing.B) {
	glob, err := note.ParseGlob("*"+strings.Repeat("a", 511)+"b", limits)
	if err != nil {
		b.Fatal(err)
	}
	path := strings.Repeat("a", limits.MaxPathBytes)
	for b.Loop() {
		glob.Match(path)
	}
}
