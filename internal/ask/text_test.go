package ask

import "testing"

func TestAQuestionStandsOnItsOwnLines(t *testing.T) {
	for content, want := range map[string]string{
		"":             "Why?\nHow?\n",
		"old":          "\n\nWhy?\nHow?\n",
		"old\n":        "\nWhy?\nHow?\n",
		"old\n\n":      "Why?\nHow?\n",
		"old\r\n":      "\r\nWhy?\r\nHow?\r\n",
		"old\r\n\r\n":  "Why?\r\nHow?\r\n",
		"old\r\nolder": "\r\n\r\nWhy?\r\nHow?\r\n",
	} {
		if got := paragraph(content, "Why?\r\nHow?\n\n"); got != want {
			t.Errorf("after %q comes %q, want %q", content, got, want)
		}
	}
}

func TestAdded(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"appended":              {"Why?\n", "Why?\n\nBecause.\n\n\n    code\n", "Because.\n\n\n    code"},
		"the same answer again": {"A?\nyes\nB?\n", "A?\nyes\nB?\nyes\n", "yes"},
		"the question echoed":   {"ping\n", "ping\nping\n", "ping"},
		"above the question":    {"# Log\n\nWhy?\n", "# Log\n\nBecause.\n\nWhy?\n", "Because."},
		"in two places":         {"A?\n\nB?\n\nC?\n", "A?\none\n\nB?\n\nC?\nthree\n", "one\n\nthree"},
		"a box ticked":          {"Which?\n- [ ] a\n- [ ] b\n", "Which?\n- [x] a\n- [ ] b\n", "- [x] a"},
		"the question replaced": {"Why?\n", "Because.", "Because."},
		"saved on Windows":      {"# Log\nWhy? \n", "\uFEFF# Log\r\nWhy?\r\nそうです。\r\n", "そうです。"},
		"only reformatted":      {"# Log\nWhy?\n", "# Log  \r\n\r\nWhy?", ""},
		"only reordered":        {"a\nb\nWhy?\n", "Why?\nb\na\n", ""},
		"only shortened":        {"a\nWhy?\n", "Why?\n", ""},
	} {
		if got := added(c.before, c.after); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
