package search

import (
	"fmt"
	"html"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/notewire/notewire/note"
)

// shelf is an Index in memory. A note's version is its place in it.
type shelf struct {
	entries []*note.Entry
	texts   []Text
	keys    [][]string
	// indexed is how many of the notes Holding knows.
	indexed int
}

func newShelf(contents map[string]string) *shelf {
	s := &shelf{indexed: len(contents)}
	for i, path := range slices.Sorted(maps.Keys(contents)) {
		document := note.Parse(path, contents[path])
		entry := &note.Entry{State: note.State{Path: path}, NoteID: int64(i), Version: int64(i), Title: document.Title, Size: len(contents[path])}
		text := TextOf(entry, &document)
		s.entries, s.texts, s.keys = append(s.entries, entry), append(s.texts, text), append(s.keys, strings.Fields(text.Keys()))
	}
	return s
}

func (s *shelf) Holding(l Lookup) (*Versions, error) {
	versions, key := new(Versions), l.Key()
	for i, keys := range s.keys[:s.indexed] {
		if slices.ContainsFunc(keys, func(k string) bool { return k == key || l.Prefix && strings.HasPrefix(k, key) }) {
			versions.AddInt(i)
		}
	}
	return versions, nil
}

func (s *shelf) Backlog(visit func(*note.Entry, Text)) error {
	for i := s.indexed; i < len(s.entries); i++ {
		visit(s.entries[i], s.texts[i])
	}
	return nil
}

func (s *shelf) Readable(version int64) *note.Entry { return s.entries[version] }
func (s *shelf) Notes() iter.Seq[*note.Entry]       { return slices.Values(s.entries) }

func (s *shelf) rank(q Query) (all []Ranked) {
	for ranking, _ := q.Rank(s, len(s.entries)); ranking.Len() > 0; {
		all = append(all, ranking.Next())
	}
	return all
}

func (s *shelf) find(typed string) (paths []string) {
	q := Parse(typed)
	for _, r := range s.rank(q) {
		if !q.NeedsText() || q.Matches(s.texts[r.Note.Version]) {
			paths = append(paths, r.Note.Path)
		}
	}
	return paths
}

func TestWhatFindsWhat(t *testing.T) {
	for _, c := range []struct {
		text         string
		hits, misses []string
	}{
		{"Crème Brûlée, Straße, Łódź, İzmir", []string{"creme BRULEE", "cre\u0300me", "strasse", "lodz", "izmir"}, []string{"cream"}},
		{"ΟΔΥΣΣΕΎΣ ёлка ﬁsh Ｆｕｌｌ soft\u00adware", []string{"οδυσσευς", "елка", "fish", "full", "software"}, nil},
		{"I like C++ and F#.", []string{"c++", "C++?", "f#"}, []string{"c", "c#", "f"}},
		{"plain C, see [[F#heading]]", []string{"c", "f"}, []string{"c++", "f#"}},
		{"the db is down, what now", []string{"db", "what?", `"db`, `db"`, "(db)", "-db", "db*", "dow"}, []string{"", `"`, "*", "do", "dow ", "dow what", "db up"}},
		{"我们的数据库很快", []string{"数据", "库", "数据库很", "数据 很快"}, []string{"据数", "数库", "我们很快"}},
		{"京都と東京。都庁", []string{"東京", "京都", "都庁"}, []string{"東京都"}},
		{"Goでサーバーを書く", []string{"go", "サーバー", "ｻｰﾊﾞｰ", "サーハ\u3099ー", "Goで"}, []string{"サーハー"}},
		{"한국어를 배운다 ภาษาไทย", []string{"한국어", "\u1112\u1161\u11ab국", "ไทย"}, []string{"국한"}},
		{"كَتَبَ أحمد الملاحظـات ١٢٣", []string{"كتب", "احمد", "ملاحظات", "والملاحظات", "123"}, []string{"كتاب"}},
		{"किताब", []string{"किताब"}, []string{"कताब"}},
		{"ship it 🚀 ❤️", []string{"🚀", "❤"}, []string{"🔥"}},
		{"red fox,\nbrown dog", []string{`"red fox"`, `"fox brown" red`, "“brown dog”", `"fox red`}, []string{`"fox red"`, `"red dog"`, "“dog brown”", `"red fo"`}},
		{"v1.2.3 of snake_case, don’t", []string{"v1.2.3", "v1.2", "snake_case", "snake", "don't"}, []string{"v1.3.2", "case_snake"}},
		{"---\ntags: [garden]\naliases: Plot\nyear: 2031\n---\n", []string{"garden", "plot", "2031", "folder", "name"}, []string{"tags", "md"}},
		{strings.Repeat("é", 500), []string{strings.Repeat("e", 500)}, nil},
	} {
		s := newShelf(map[string]string{"folder/name.md": c.text})
		for _, typed := range slices.Concat(c.hits, c.misses) {
			if got, want := len(s.find(typed)) == 1, slices.Contains(c.hits, typed); got != want {
				t.Errorf("%q finds %.40q: %t, want %t", typed, c.text, got, want)
			}
		}
	}
}

func TestRanking(t *testing.T) {
	filler := strings.Repeat("filler ", 40)
	s := newShelf(map[string]string{
		"a.md": "# Kiwi\n" + filler,
		"b.md": "# All about growing a kiwi\n" + filler,
		"c.md": strings.Repeat("kiwi ", 30) + filler,
		"d.md": "kiwi kiwi " + filler,
		"e.md": "kiwi " + filler,
		"f.md": "kiwi " + strings.Repeat(filler, 10),
		"g.md": "kiwis " + strings.Repeat(filler, 10),
	})
	if got := s.find("kiwi"); len(got) != 7 || !slices.IsSorted(got) {
		t.Error(got)
	}
	s = newShelf(map[string]string{"a.md": "rare rare rare usual", "b.md": "rare usual usual usual", "c.md": "usual", "d.md": "usual"})
	if got := s.find("usual rare"); !slices.Equal(got, []string{"a.md", "b.md"}) {
		t.Errorf("the rarer word should count more: %v", got)
	}
}

func TestAVeryCommonWordIsRankedAmongTheNotesThatUseItMost(t *testing.T) {
	contents := map[string]string{"kiwi.md": "", "most.md": strings.Repeat("kiwi ", 20), "once.md": "kiwi fig"}
	for i := range common {
		contents[fmt.Sprint(i, ".md")] = "kiwi kiwi kiwi and more"
	}
	s := newShelf(contents)
	ranking, _ := Parse("kiwi").Rank(s, 2)
	if left, first, second := ranking.Len(), ranking.Next(), ranking.Next(); left != common+2 || first.Note.Path != "kiwi.md" || second.Note.Path != "most.md" {
		t.Errorf("%d notes are ranked, led by %s and %s", left, first.Note.Path, second.Note.Path)
	}
	if got := s.find("kiwi"); len(got) != len(contents) {
		t.Errorf("asking for all gives %d notes", len(got))
	}
	if ranking, _ = Parse("kiwi fig").Rank(s, 2); ranking.Len() != 1 {
		t.Errorf("with another word it gives %d notes", ranking.Len())
	}
}

func TestSnippet(t *testing.T) {
	long := strings.Repeat("word ", 400)
	for _, c := range [][3]string{
		{"café", "# Head\n\nA **Café** [[x|near]] `<b>` & me", "Head A <mark>Café</mark> near &lt;b&gt; &amp; me"},
		{"数据库", "我们的数据库很快", "我们的<mark>数据库</mark>很快"},
		{`"a b" b`, "a b c", "<mark>a b</mark> c"},
		{"example", "[site](https://example.com)", "[site](https://<mark>example</mark>.com)"},
		{"garden", "---\ntags: garden\n---\ntext", "<mark>garden</mark>"},
		{"name", "just text", "just text"},
		{"one two", "one " + long + "one two", "…" + strings.Repeat("word ", 11) + "<mark>one</mark> <mark>two</mark>"},
		{"one", "one " + long, "<mark>one</mark>" + strings.Repeat(" word", 47) + "…"},
	} {
		if got := Parse(c[0]).Snippet(newShelf(map[string]string{"name.md": c[1]}).texts[0]); got != c[2] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[2])
		}
	}
}

func FuzzSearch(f *testing.F) {
	for _, seed := range []string{`C++ "a b`, "数据库 ｻｰﾊﾞｰ", "<script>a</script> a'b\\", "ﷺ ½ ㍿ ℀", "الملاحظات", "t:a 2:a"} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, typed, text string) {
		text = strings.ToValidUTF8(text, "")
		s, q := newShelf(map[string]string{"n.md": "\n" + text}), Parse(typed)
		keys := s.keys[0]
		for _, l := range q.Lookups() {
			keys = append(keys, l.term)
		}
		for _, key := range keys {
			unsafe := func(r rune) bool { return r < utf8.RuneSelf && classOf(r) != letter && !strings.ContainsRune(":+#", r) }
			if key == "" || len(key) > 3*longestWord || !utf8.ValidString(key) || strings.ContainsFunc(key, unsafe) {
				t.Errorf("the key %q is not fit for a database", key)
			}
		}
		if len(Parse(text).phrases) > 0 && len(s.find(text)) != 1 {
			t.Errorf("%q does not find itself", text)
		}
		for _, query := range []Query{q, Parse(text)} {
			backlog := *s
			if backlog.indexed = 0; !slices.Equal(backlog.rank(query), s.rank(query)) {
				t.Errorf("%v ranks %v in the backlog and %v in the index", query, backlog.rank(query), s.rank(query))
			}
		}
		snippet := strings.NewReplacer("<mark>", "", "</mark>", "").Replace(q.Snippet(s.texts[0]))
		if !utf8.ValidString(snippet) || html.EscapeString(html.UnescapeString(snippet)) != snippet {
			t.Errorf("the snippet %q is not escaped text", snippet)
		}
	})
}
