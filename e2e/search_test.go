package e2e

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/store/pgtest"
)

type foundNote struct {
	Note    struct{ Path string }
	Score   float64
	Snippet string
}

const searchQuery = `query($q: String!) { search(query: $q) { hits { note { path } score snippet } } }`

func searchFor(t *testing.T, c *hubtest.Client, words string) []foundNote {
	t.Helper()
	return hubtest.Query[struct{ Hits []foundNote }](t, c, searchQuery, vars{"q": words}).Hits
}

func similarTo(t *testing.T, c *hubtest.Client, path string) []foundNote {
	t.Helper()
	return hubtest.Query[[]foundNote](t, c, `query($p: String!) { similarNotes(path: $p) { note { path } score snippet } }`, vars{"p": path})
}

// expectFound compares the hits' paths, in order, with a line of them.
func expectFound(t *testing.T, what string, hits []foundNote, want string) {
	t.Helper()
	var got []string
	for _, hit := range hits {
		got = append(got, hit.Note.Path)
	}
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("%.60q finds %v, want [%s]", what, got, want)
	}
}

// awaitIndex waits until searches are answered by the index, and not from the notes' text.
func awaitIndex(t *testing.T, hub *hubtest.Hub) {
	t.Helper()
	hub.AwaitMetric(t, "notewire_unindexed_notes", 0)
}

func TestSearchTakesWhateverIsTyped(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	hub.Admin.Write(t,
		hubtest.Upsert("zh.md", "我们的数据库很快"),
		hubtest.Upsert("code.md", "The db is in C++ & <script>alert(1)</script>, but what is NEAR?"),
		hubtest.Upsert("c.md", "Plain C at the café\x00"),
		hubtest.Upsert("Café.md", "A place."),
	)
	awaitIndex(t, hub)
	for _, c := range [][2]string{
		{"数据", "zh.md"}, {"据数", ""}, {"db", "code.md"}, {"C++", "code.md"}, {"what?", "code.md"}, {"cafe", "Café.md c.md"},
		{`"`, ""}, {"'", ""}, {"", ""}, {`\`, ""}, {"db\x00", "code.md"}, {`"db`, "code.md"}, {"NEAR(db", "code.md"}, {"db:* & !", "code.md"},
		{`"the db"`, "code.md"}, {`"db the"`, ""}, {"aler", "code.md"}, {strings.Repeat("db ", 5000), "code.md"},
	} {
		expectFound(t, c[0], searchFor(t, hub.Admin, c[0]), c[1])
	}
	if got := searchFor(t, hub.Admin, "c++")[0].Snippet; !strings.Contains(got, "<mark>C++</mark> &amp;") || strings.Contains(got, "<script") {
		t.Errorf("the snippet is %q", got)
	}
	hub.Admin.Do(t, `{ search(query: "a", first: 0) { hits { score } } }`, nil).Refused(t, "BAD_INPUT", "first")
	hub.Admin.Do(t, searchQuery, vars{"q": strings.Repeat("a", 70_000)}).Refused(t, "LIMIT_EXCEEDED", "--max-query-bytes")
	hub.Anonymous().Do(t, searchQuery, vars{"q": "db"}).Refused(t, "UNAUTHENTICATED")
}

func TestSearchSeesEveryAcknowledgedWrite(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	hub.Admin.Put(t, "a.md", "apple")
	expectFound(t, "a new note", searchFor(t, hub.Admin, "apple"), "a.md")
	hub.Admin.Put(t, "a.md", "pear")
	expectFound(t, "replaced text", searchFor(t, hub.Admin, "apple"), "")
	hub.Admin.Write(t, hubtest.Move("a.md", "quince.md"))
	expectFound(t, "a moved note", searchFor(t, hub.Admin, "pear quince"), "quince.md")
	hub.Admin.Write(t, hubtest.Hide("quince.md"))
	expectFound(t, "a hidden note", searchFor(t, hub.Admin, "pear"), "")
	hub.Admin.Put(t, "quince.md", "pear")
	hub.Kill()
	hub.Restart(t)
	expectFound(t, "a write just before a crash", searchFor(t, hub.Admin, "pear"), "quince.md")
}

// editWhileSearching keeps one note changing, which no search may therefore miss.
func editWhileSearching(t *testing.T, clients ...*hubtest.Client) {
	var group sync.WaitGroup
	for i, writer := range clients {
		group.Go(func() {
			for round := range 25 {
				path, word := fmt.Sprint(i, ".md"), fmt.Sprintf("w%dr%02d", i, round)
				writer.Write(t, hubtest.Upsert(path, word), hubtest.Upsert("busy.md", "steady "+strings.ToUpper(word)+"x"))
				reader := clients[(i+1)%len(clients)]
				expectFound(t, word, searchFor(t, reader, word+" "), path)
				expectFound(t, "steady", searchFor(t, reader, "steady"), "busy.md")
			}
		})
	}
	group.Wait()
}

func TestSearchDuringEdits(t *testing.T) {
	t.Parallel()
	t.Run("one node", func(t *testing.T) {
		hub := hubtest.Start(t)
		editWhileSearching(t, hub.Admin, hub.Admin, hub.Admin)
	})
	t.Run("two nodes", func(t *testing.T) {
		nodes := hubtest.StartNodes(t, pgtest.New(t), 2)
		editWhileSearching(t, nodes[0].Admin, nodes[1].Admin, nodes[0].Admin, nodes[1].Admin)
		for _, node := range nodes {
			awaitIndex(t, node)
			expectFound(t, "steady", searchFor(t, node.Admin, "steady"), "busy.md")
		}
	})
}

func TestClosedNotesChangeNothingInASearch(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	ada := hub.NewUser(t, "ada", access{Read: []string{"open/**"}})
	var open, closed []vars
	for i := range 20 {
		open = append(open, hubtest.Upsert(fmt.Sprintf("open/%d.md", i), "garden "+strings.Repeat("tomato ", i)+strings.Repeat("basil ", i%3)))
	}
	for i := range 990 {
		closed = append(closed, hubtest.Upsert(fmt.Sprintf("closed/garden %d.md", i), "garden garden tomato basil secret"))
	}
	ask := func() [][]foundNote {
		return [][]foundNote{searchFor(t, ada, "garden"), searchFor(t, ada, "basil tomato"), searchFor(t, ada, "secret"),
			similarTo(t, ada, "open/4.md"), similarTo(t, ada, "closed/garden 1.md")}
	}
	hub.Admin.Write(t, open...)
	before := ask()
	hub.Admin.Write(t, closed...)
	for range 2 {
		if after := ask(); len(after[0]) != 20 || len(after[3]) != 5 || !reflect.DeepEqual(before, after) {
			t.Errorf("before the closed notes:\n%v\nafter:\n%v", before, after)
		}
		awaitIndex(t, hub)
	}
	hub.SetUserAccess(t, "ada", access{Read: []string{"closed/garden 7.md"}})
	if hits := searchFor(t, ada, "garden"); len(hits) != 1 || hits[0].Note.Path != "closed/garden 7.md" {
		t.Errorf("under new access: %v", hits)
	}
}

func TestSimilarNotes(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	hub.Admin.Write(t,
		hubtest.Upsert("1.md", "The sourdough needs flour, water and a starter. Bake the sourdough hot."),
		hubtest.Upsert("2.md", "Feed the sourdough starter with flour."),
		hubtest.Upsert("3.md", "Give the roses water."),
		hubtest.Upsert("4.md", "The taxes are due."),
		hubtest.Upsert("5.md", "Nothing shared"),
	)
	expectFound(t, "similar notes", similarTo(t, hub.Admin, "1.md"), "2.md 3.md 4.md")
}

func TestAPhraseSearchIsBounded(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t, "--max-page-bytes", "1000")
	var edits []vars
	for i := range 300 {
		edits = append(edits, hubtest.Upsert(fmt.Sprint(i, ".md"), strings.Repeat("red or fox or ", 10)))
	}
	hub.Admin.Write(t, edits...)
	hub.Admin.Do(t, searchQuery, vars{"q": `"red fox"`}).Refused(t, "LIMIT_EXCEEDED", "rarer word")
}

func TestNotesThatShareOnlyLoneKoreanVowelsAreSimilar(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	hub.Admin.Write(t, hubtest.Upsert("a.md", "오늘 비가 왔다 ㅠㅠ"), hubtest.Upsert("b.md", "시험 망했다 ㅠㅠ"))
	hits := hubtest.Query[[]struct{ Note hubtest.Note }](t, hub.Admin, `{ similarNotes(path: "a.md") { snippet note { path } } }`, nil)
	if len(hits) != 1 || hits[0].Note.Path != "b.md" {
		t.Errorf("got %+v", hits)
	}
}
