package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

type searchAcross struct {
	Hits []struct {
		Kb   string
		Note hubtest.Note
	}
	Failures []struct{ Kb, Message string }
}

func searchWith(t *testing.T, c *hubtest.Client, words string, kbs ...string) (hits string, result searchAcross) {
	t.Helper()
	result = hubtest.Query[searchAcross](t, c, `query($words: String!, $kbs: [String!]) {
		search(query: $words, kbs: $kbs) { hits { kb note { path } } failures { kb message } } }`, vars{"words": words, "kbs": kbs})
	var found []string
	for _, hit := range result.Hits {
		found = append(found, hit.Kb+":"+hit.Note.Path)
	}
	return strings.Join(found, " "), result
}

func TestAKbShowsNothingOfANoteThatItKeepsClosed(t *testing.T) {
	t.Parallel()
	p := newPair(t, access{Read: []string{"open/**"}})
	p.b.Admin.Write(t,
		hubtest.Upsert("closed/plan.md", "# Zebra title\n\nZebra text about gardens, see [[page]]."),
		hubtest.Upsert("open/part.md", "Embedded text about gardens."),
		hubtest.Upsert("open/page.md", "---\ntype: guide\n---\n# Page\n\nOn gardens: [[plan]]\n\n![[plan]]\n\n![[part]]"),
	)
	const fields = "{ path title type content fields html links { path title html backlinks { path } } backlinks { path title } }"
	direct := p.invite.Client().Do(t, `{ note(path: "open/page.md") `+fields+` }`, nil).OK(t).Body
	through := p.a.Admin.Do(t, `{ note(path: "open/page.md", kb: "lab") `+fields+` }`, nil).OK(t).Body
	if through != direct || !strings.Contains(through, "Embedded text") {
		t.Errorf("the kb gives\n%s\nand its consumer\n%s", direct, through)
	}
	rest := p.a.Admin.Do(t, `{ closed: note(path: "closed/plan.md", kb: "lab") { title }
		search(query: "gardens", kbs: ["lab"]) { hits { snippet note `+fields+` } }
		similarNotes(path: "open/page.md", kb: "lab") { snippet note { path title versions { content } actor } }
		changesSince(kb: "lab", from: BEGINNING, limit: 10) { changes { actor note `+fields+` } } }`, nil).OK(t).Body
	if all := through + rest; strings.Contains(all, "Zebra") || strings.Contains(all, "closed/") || !strings.Contains(rest, "<mark>gardens</mark>") {
		t.Errorf("got %s", all)
	}
}

func TestSearchInAKbTakesWhatPeopleType(t *testing.T) {
	t.Parallel()
	p := newPair(t, everything)
	p.b.Admin.Write(t, hubtest.Upsert("1.md", "我们的数据很重要"), hubtest.Upsert("2.md", "the db is small"),
		hubtest.Upsert("3.md", "written in C++"), hubtest.Upsert("4.md", "so what? nothing"))
	for words, want := range map[string]string{"数据": "lab:1.md", "db": "lab:2.md", "C++": "lab:3.md", "what?": "lab:4.md", `"`: ""} {
		if hits, result := searchWith(t, p.a.Admin, words, "lab"); hits != want || len(result.Failures) > 0 {
			t.Errorf("%s found %+v, want %s", words, result, want)
		}
	}
}

func TestSearchMergesByRankAndNamesDeadAndSlowKbs(t *testing.T) {
	t.Parallel()
	p := newPair(t, everything)
	for _, hub := range []*hubtest.Hub{p.a, p.b} {
		hub.Admin.Write(t, hubtest.Upsert("best.md", "# Otter\n\notter otter"), hubtest.Upsert("next.md", "# Other\n\nonce an otter, among other words"))
	}
	dead := hubtest.Start(t)
	p.a.Admin.Do(t, addKb, vars{"name": "dead", "invite": dead.InvitePeer(t, "home", everything).Invite}).OK(t)
	dead.Kill()
	addLiar(t, p.a, "mute").does(silent)
	addLiar(t, p.a, "slow").does(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		silent(w, r)
	})
	addLiar(t, p.a, "wrong").says(`{"search":{"hits":[{"note":` + string(forgedNote(vars{"path": "../a.md"})) + `}]}}`)

	hits, result := searchWith(t, p.a.Admin, "otter", "dead", "mute", "lab", "slow", "wrong", "Lab")
	if hits != ":best.md lab:best.md :next.md lab:next.md" || len(result.Failures) != 4 {
		t.Fatalf("got %+v", result)
	}
	for i, want := range []string{"dead.*no answer", "mute.*silent", "slow.*took over", "wrong.*cannot be used"} {
		if got := fmt.Sprint(result.Failures[i]); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("got the failure %s, want %s", got, want)
		}
	}
}
