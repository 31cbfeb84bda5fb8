package note_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/notewire/notewire/note"
)

func TestCleanPath(t *testing.T) {
	for raw, want := range map[string]string{"a.md": "a.md", "cafe\u0301/か\u3099.md": "café/が.md", "..a/why? .md": "..a/why? .md"} {
		if got, err := note.CleanPath(raw, limits); err != nil || got != want {
			t.Errorf("%q: %q, %v", raw, got, err)
		}
	}
	for _, raw := range []string{"", "/a", "a/", "a//b", ".", "a/./b", "../a", "a/..", `a\b`, "a\x00", "a\n", "a\u0085", "\xFF"} {
		if _, err := note.CleanPath(raw, limits); note.CodeOf(err) != note.BadPath {
			t.Errorf("%q: %v, want BAD_PATH", raw, err)
		}
	}
	if _, err := note.CleanPath(strings.Repeat("é", 513), limits); note.CodeOf(err) != note.LimitExceeded {
		t.Errorf("a long path: %v", err)
	}
}

func TestFoldAndLabelIgnoreCaseAndForm(t *testing.T) {
	for _, pair := range [][2]string{{"Plans", "pLANS"}, {"CAFE\u0301", "café"}, {"ΟΔΟΣ", "οδος"}, {"ЁЖ", "ёж"}, {"\u212A", "k"}, {"I\u0307", "İ"}} {
		if note.Fold(pair[0]) != note.Fold(pair[1]) || note.Label(pair[0]) != note.Label(" "+pair[1]) {
			t.Errorf("%q and %q differ", pair[0], pair[1])
		}
	}
	if note.Fold("é") == note.Fold("e") || note.Label("Straße") != "straße" {
		t.Error("more than letter case was dropped")
	}
}

func TestCleanName(t *testing.T) {
	for raw, valid := range map[string]bool{
		"ada": true, "ada.l+x@example.org": true, "花子": true, "e\u0301": true,
		"": false, "-a": false, "..": false, "a/b": false, "a b": false, "a*": false, "a\n": false, strings.Repeat("a", 65): false,
	} {
		if _, err := note.CleanName("user", raw); (err == nil) != valid {
			t.Errorf("%q: %v", raw, err)
		}
	}
}

func FuzzCleanPath(f *testing.F) {
	for _, seed := range []string{"a/b.md", "cafe\u0301", "a/../b", "ǰẞſ"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		path, err := note.CleanPath(raw, limits)
		if err != nil {
			return
		}
		if again, err := note.CleanPath(path, limits); err != nil || again != path || !fs.ValidPath(path) {
			t.Fatalf("%q is not clean: %q, %v", path, again, err)
		}
		// A stored label passes through Label again whenever a client sends it back.
		if label := note.Label(path); note.Label(label) != label {
			t.Fatalf("the label %+q becomes %+q", label, note.Label(label))
		}
	})
}
