package markdown

import (
	"slices"
	"strings"
	"testing"
)

func TestLinks(t *testing.T) {
	got := Links("---\nup: \"[[Parent]]\"\n---\n[[A|x]] ![[B#h]] [[A]] [c](sub/C%20d.md#h) [e][r] [[#own]] [w](https://example.com)\n\n" +
		"`[[code]]` %%[[comment]]%%\n\n```\n[[fenced]]\n```\n\n[r]: <../E.md>\n")
	want := []Link{{"Parent", false}, {"A", false}, {"B", false}, {"sub/C d.md", true}, {"../E.md", true}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestResolve(t *testing.T) {
	contents := map[string]string{}
	for path := range strings.SplitSeq("Top.md a/Top.md a/N.md a/b/N.md long/N.md c/deep/er/N.md Café.MD v1.2.md a/data.txt x.md.md", " ") {
		contents[path] = ""
	}
	v := newVault(contents)
	for _, c := range []struct {
		from string
		link Link
		want string
	}{
		{"z/x.md", Link{Target: "n"}, "a/N.md"},
		{"a/b/x.md", Link{Target: "N"}, "a/b/N.md"},
		{"c/x.md", Link{Target: "N"}, "c/deep/er/N.md"},
		{"z/x.md", Link{Target: "B/n.md"}, "a/b/N.md"},
		{"z/x.md", Link{Target: "ong/N"}, ""},
		{"a/x.md", Link{Target: "Top"}, "Top.md"},
		{"a/x.md", Link{Target: "Top.md", Relative: true}, "a/Top.md"},
		{"a/x.md", Link{Target: "/Top.md", Relative: true}, "Top.md"},
		{"a/b/x.md", Link{Target: "../N"}, "a/N.md"},
		{"x.md", Link{Target: "./N"}, ""},
		{"x.md", Link{Target: "../Top"}, ""},
		{"x.md", Link{Target: "CAFE\u0301"}, "Café.MD"},
		{"x.md", Link{Target: "v1.2"}, "v1.2.md"},
		{"x.md", Link{Target: "data.txt"}, "a/data.txt"},
		{"x.md", Link{Target: "x.md.md"}, "x.md.md"},
		{"x.md", Link{Target: "/"}, ""},
		{"a/x.md", Link{Target: "N/"}, ""},
	} {
		got := ""
		if entry := v.Resolve(c.from, c.link); entry != nil {
			got = entry.Path
		}
		if got != c.want {
			t.Errorf("%v from %s leads to %q, want %q", c.link, c.from, got, c.want)
		}
	}
}

// A wikilink shows as a link exactly if Links and Resolve say that it is one.
func FuzzWikilink(f *testing.F) {
	for _, seed := range []string{"Short", "short.md#a|b", `dir/Other note\|x`, "../Short", "a|", "|", "#", " Short #^b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, inner string) {
		if inner = strings.ToValidUTF8(inner, ""); strings.ContainsAny(inner, "[]\r\n") {
			return
		}
		content := "[[" + inner + "]]"
		rendered := render(t, content)
		checkHarmless(t, rendered)
		v := newVault(map[string]string{"here.md": "", "dir/Other note.md": "", "Short.md": ""})
		for _, link := range Links(content) {
			if leads := v.Resolve("here.md", link) != nil; leads != strings.Contains(rendered, `<a class="wikilink"`) {
				t.Errorf("%v resolves: %t, but is shown as %s", link, leads, rendered)
			}
		}
	})
}
