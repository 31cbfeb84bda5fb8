package note_test

import (
	"strings"
	"testing"

	"github.com/notewire/notewire/note"
)

func TestDecodeText(t *testing.T) {
	long := strings.Repeat("語é\r\n", 5000)
	for data, want := range map[string]string{
		"":                             "",
		"a":                            "a",
		"\xEF\xBB\xBF":                 "",
		"\xEF\xBB\xBFé\r\n":            "é\r\n",
		"\uFFFD":                       "\uFFFD",
		"\xFF\xFEa\x00\r\x00\n\x00":    "a\r\n",
		"\xFE\xFF\xD8\x3D\xDE\x00":     "😀",
		"\xFF\xFE\xFD\xFF":             "\uFFFD",
		"\xFE\xFF\xFF\xFD\x00a\x00\n":  "\uFFFDa\n",
		"\xEF\xBB\xBF" + long + "last": long + "last",
	} {
		if got, err := note.DecodeText("a.md", []byte(data)); err != nil || got != want {
			t.Errorf("%.40q: %.40q, %v", data, got, err)
		}
	}
}

func TestDecodeTextRefusesAndNeverReplaces(t *testing.T) {
	for data, want := range map[string]string{
		"one\ncaf\xE9 au lait":          "line 2",
		"\xEF\xBB\xBFcaf\xE9 au lait":   "not UTF-8",
		"cut \xE8\xAA":                  "not UTF-8",
		"\xFF":                          "not UTF-8",
		"\xFF\xFEa\x00b":                "UTF-16",
		"\xFF\xFE\xFD\xFF\x3D\xD8a\x00": "UTF-16",
		"a\x00b\x00":                    "NUL",
		"\xFF\xFE\x00\x00a\x00\x00\x00": "NUL",
	} {
		_, err := note.DecodeText("dir/a.md", []byte(data))
		if note.CodeOf(err) != note.BadInput || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "dir/a.md") {
			t.Errorf("%q: %v, want BAD_INPUT with the name and %q", data, err, want)
		}
	}
}

func TestCheckContent(t *testing.T) {
	limits := note.Limits{MaxNoteBytes: 20, MaxFrontMatterBytes: 5}
	for content, want := range map[string]note.Code{
		strings.Repeat("x", 20): "",
		strings.Repeat("x", 21): note.LimitExceeded,
		"---\na: b\n---\n":      "",
		"---\na: bc\n---\n":     note.LimitExceeded,
		"---\nnever closed":     "",
		"\xFF":                  note.BadInput,
	} {
		if err := note.CheckContent(content, limits); note.CodeOf(err) != want {
			t.Errorf("%q: %v, want %q", content, err, want)
		}
	}
}
