package e2e

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

type linkedNote struct {
	HTML             string
	Links, Backlinks []struct{ Path string }
}

func readLinked(t *testing.T, c *hubtest.Client, path string) linkedNote {
	t.Helper()
	return hubtest.Query[linkedNote](t, c, `query($p: String!) { note(path: $p) { html links { path } backlinks { path } } }`, vars{"p": path})
}

func expectLinks(t *testing.T, c *hubtest.Client, path, links, backlinks string) {
	t.Helper()
	n := readLinked(t, c, path)
	if got, want := fmt.Sprint(n.Links, n.Backlinks), fmt.Sprintf("[%s] [%s]", links, backlinks); got != want {
		t.Errorf("the links and backlinks of %s are %s, want %s", path, got, want)
	}
}

func TestAClosedNoteLooksMissing(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	grant := access{Subgraphs: []string{"team"}}
	readers := []*hubtest.Client{hub.NewUser(t, "ada", grant), hub.InvitePeer(t, "north", grant).Client(), hub.As(hub.Admin.Mint(t, grant, 600))}
	hub.Admin.Write(t,
		hubtest.Upsert("Page.md", hubtest.InSubgraph("team", "[[Plan]] [p](Plan.md)\n\n![[Plan]]\n\n![[Plan#Merger]]\n\n![[Inner]]")),
		hubtest.Upsert("Inner.md", hubtest.InSubgraph("team", "inner text ![[Plan]]")),
	)
	before := readLinked(t, readers[0], "Page.md")
	hub.Admin.Put(t, "Plan.md", "# Merger\n\nclassified [[Page]]")
	for _, reader := range readers {
		if after := readLinked(t, reader, "Page.md"); !reflect.DeepEqual(before, after) || !strings.Contains(after.HTML, "inner text") {
			t.Errorf("without the closed note:\n%v\nwith it:\n%v", before, after)
		}
		expectFound(t, "closed text", searchFor(t, reader, "classified"), "")
	}
	if got := readLinked(t, hub.Admin, "Page.md").HTML; strings.Count(got, "classified") != 3 {
		t.Errorf("one who may read it gets %s", got)
	}
	expectLinks(t, hub.Admin, "Page.md", "{Plan.md} {Inner.md}", "{Plan.md}")
}

func TestLinksResolveAmongReadableNotes(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	ada := hub.NewUser(t, "ada", access{Read: []string{"open/**"}})
	hub.Admin.Write(t, hubtest.Upsert("open/a/From.md", "[[todo]] [[From]]"), hubtest.Upsert("Todo.md", ""), hubtest.Upsert("open/b/Todo.md", ""))
	expectLinks(t, hub.Admin, "open/a/From.md", "{Todo.md}", "")
	expectLinks(t, hub.Admin, "open/b/Todo.md", "", "")
	expectLinks(t, ada, "open/a/From.md", "{open/b/Todo.md}", "")
	expectLinks(t, ada, "open/b/Todo.md", "", "{open/a/From.md}")

	awaitIndex(t, hub)
	hub.Admin.Write(t, hubtest.Move("Todo.md", "Done.md"))
	expectLinks(t, hub.Admin, "Done.md", "", "")
	expectLinks(t, hub.Admin, "open/b/Todo.md", "", "{open/a/From.md}")
	hub.Admin.Put(t, "open/a/From.md", "[done](../../Done.md)")
	expectLinks(t, hub.Admin, "Done.md", "", "{open/a/From.md}")
	expectLinks(t, hub.Admin, "open/b/Todo.md", "", "")
}

func TestBacklinksComeInPages(t *testing.T) {
	t.Parallel()
	hub, other := hubtest.Start(t), hubtest.Start(t)
	hub.Admin.Write(t, hubtest.Upsert("d.md", "[[to]]"), hubtest.Upsert("c.md", "[[to]]"), hubtest.Upsert("b.md", "[[x/to]]"),
		hubtest.Upsert("a.md", "[[to]]"), hubtest.Upsert("to.md", ""))
	other.Admin.Do(t, addKb, vars{"name": "north", "invite": hub.InvitePeer(t, "south", access{Read: []string{"**"}}).Invite}).OK(t)
	const query = `query($kb: String, $n: Int, $after: String) { note(path: "to.md", kb: $kb) { backlinks(first: $n, after: $after) { path } } }`
	for reader, kb := range map[*hubtest.Client]any{hub.Admin: nil, other.Admin: "north"} {
		for _, c := range []struct {
			first, after any
			want         string
		}{{nil, nil, "[{a.md} {c.md} {d.md}]"}, {2, nil, "[{a.md} {c.md}]"}, {1, "a.md", "[{c.md}]"}, {2, "c.md", "[{d.md}]"}, {nil, "d.md", "[]"}} {
			if got := fmt.Sprint(hubtest.Query[linkedNote](t, reader, query, vars{"kb": kb, "n": c.first, "after": c.after}).Backlinks); got != c.want {
				t.Errorf("kb %v, first %v, after %v: got %s, want %s", kb, c.first, c.after, got, c.want)
			}
		}
		reader.Do(t, query, vars{"kb": kb, "n": 0}).Refused(t, "BAD_INPUT", "first")
	}
}

func TestLinksCannotMultiplyAnAnswer(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t, "--max-page-bytes", "100000", "--max-note-bytes", "100000")
	var everyone string
	var edits []vars
	for i := range 40 {
		everyone += fmt.Sprintf("[[%d]] ", i)
	}
	for i := range 40 {
		edits = append(edits, hubtest.Upsert(fmt.Sprint(i, ".md"), everyone))
	}
	hub.Admin.Write(t, edits...)
	hub.Admin.Do(t, `{ note(path: "0.md") { links { path } } }`, nil).OK(t)
	hub.Admin.Do(t, `{ note(path: "0.md") { links { backlinks { links { backlinks { path } } } } } }`, nil).Refused(t, "LIMIT_EXCEEDED")
}

func TestVersions(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	grant := access{Read: []string{"open/**"}, Subgraphs: []string{"team"}}
	ada := hub.NewUser(t, "ada", grant)
	hub.SetPublicAccess(t, grant)
	hub.Admin.Put(t, "draft.md", hubtest.InSubgraph("team", "shared"))
	hub.Admin.Put(t, "draft.md", "private")
	hub.Admin.Put(t, "draft.md", "ready")
	hub.Admin.Write(t, hubtest.Move("draft.md", "open/a.md"), hubtest.Hide("open/a.md"))
	hub.Admin.Put(t, "open/a.md", "back")

	for _, c := range []struct {
		reader *hubtest.Client
		first  int
		want   string
	}{
		{hub.Admin, 20, "open/a.md:back open/a.md:ready draft.md:ready draft.md:private draft.md:shared"},
		{hub.Admin, 2, "open/a.md:back open/a.md:ready"},
		{ada, 3, "open/a.md:back open/a.md:ready draft.md:shared"},
		{hub.Anonymous(), 1, "open/a.md:back"},
	} {
		n := hubtest.Query[struct {
			VersionID string
			Versions  []struct{ ID, Path, Content, Actor string }
		}](t, c.reader, `query($n: Int!) { note(path: "open/a.md") { versionId versions(first: $n) { id path content at actor } } }`, vars{"n": c.first})
		var got []string
		for _, v := range n.Versions {
			got = append(got, v.Path+":"+strings.TrimPrefix(v.Content, hubtest.InSubgraph("team", "")))
		}
		if strings.Join(got, " ") != c.want || n.Versions[0].ID != n.VersionID {
			t.Errorf("got %v, want %s", n, c.want)
		}
		if anonymous := c.first == 1; anonymous != (n.Versions[0].Actor == "") {
			t.Errorf("the actor is %q", n.Versions[0].Actor)
		}
	}
}
