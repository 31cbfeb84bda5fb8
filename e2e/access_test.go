package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// Each note's path, title and text hold one word that occurs nowhere else, so a
// search of an answer's bytes shows whether anything of that note is in it.
// The public note is last, so that every reader can wait for it.
var guardedNotes = []struct{ word, path, subgraph string }{
	{"quokka", "private/quokka.md", ""},
	{"tapir", "private/tapir.md", "board"},
	{"ibex", "wiki/ibex.md", "team"},
	{"lemur", "ada/lemur.md", ""},
	{"narwhal", "adam/narwhal.md", ""},
	{"okapi", "drafts/okapi.md", ""},
	{"pangolin", "open/pangolin.md", ""},
}

const (
	everyWord  = "quokka tapir ibex lemur narwhal okapi pangolin"
	publicNote = "open/pangolin.md"
)

// reader is a row of the table: a credential, and the notes that it may see.
type reader struct {
	client      *hubtest.Client
	class, sees string
}

func everyReader(t *testing.T, hub *hubtest.Hub) map[string]reader {
	hub.SetPublicAccess(t, access{Read: []string{"open/**"}})
	ada := hub.NewUser(t, "ada", access{Subgraphs: []string{"Team"}, Read: []string{"ada/**"}, Write: []string{"drafts/**"}})
	// The token and ada each allow ibex for a different reason, and only one of them allows the others.
	scope := access{Subgraphs: []string{"board"}, Read: []string{"wiki/**", "adam/**"}}
	inURL := hub.Anonymous().ByGET()
	inURL.Endpoint += "?token=" + ada.Mint(t, scope, 3600)
	return map[string]reader{
		"key as bearer":        {hub.Admin, "API_KEY", everyWord},
		"key as X-API-Key":     {hub.Anonymous().With("X-API-Key", hub.Key), "API_KEY", everyWord},
		"admin's token":        {hub.As(hub.NewToken(t, "admin").Secret), "ADMIN", everyWord},
		"admin's cookie":       {hub.SignIn(t, "admin"), "ADMIN", everyWord},
		"user's token":         {ada, "USER", "ibex lemur okapi pangolin"},
		"user's cookie":        {hub.SignIn(t, "ada").ByGET(), "USER", "ibex lemur okapi pangolin"},
		"user with no grant":   {hub.NewUser(t, "bob", access{}), "USER", "pangolin"},
		"scoped by a key":      {hub.As(hub.Admin.Mint(t, scope, 3600)), "SCOPED_TOKEN", "tapir ibex narwhal pangolin"},
		"scoped by a user":     {hub.As(ada.Mint(t, scope, 3600)), "SCOPED_TOKEN", "ibex pangolin"},
		"scoped token, in URL": {inURL, "SCOPED_TOKEN", "ibex pangolin"},
		"peer":                 {hub.InvitePeer(t, "north", access{Subgraphs: []string{"board"}}).Client(), "PEER", "tapir pangolin"},
		"anonymous":            {hub.Anonymous(), "ANONYMOUS", "pangolin"},
	}
}

// way is a column of the table. Its begin runs before the notes are written, and
// returns what runs after: a function that gives all the bytes that the reader got.
type way struct {
	begin func(t *testing.T, c *hubtest.Client) (finish func() string)
	// closedTo is a class that has no such interface.
	closedTo string
}

// ways holds every interface that shows notes. Add each new one.
var ways = map[string]way{
	"read": {begin: func(t *testing.T, c *hubtest.Client) func() string {
		return func() string {
			var got strings.Builder
			absent := c.Do(t, `{ note(path: "absent.md") { path title content } }`, nil).OK(t).Body
			for _, n := range guardedNotes {
				body := c.Do(t, `query($path: String!) { note(path: $path) { path title content } }`, vars{"path": n.path}).OK(t).Body
				if !strings.Contains(body, n.word) && body != absent {
					t.Errorf("%s looks like %s, but an absent note like %s", n.path, body, absent)
				}
				got.WriteString(body)
			}
			return got.String()
		}
	}},
	"list": {closedTo: "PEER", begin: func(t *testing.T, c *hubtest.Client) func() string {
		return func() string {
			response := c.Do(t, `{ notes { totalCount notes { path title content } } }`, nil)
			list := hubtest.Value[struct {
				TotalCount int
				Notes      []hubtest.Note
			}](t, response)
			counted := 0
			for _, folder := range hubtest.Query[[]struct{ NoteCount int }](t, c, `{ folders { noteCount } }`, nil) {
				counted += max(folder.NoteCount, 1)
			}
			if list.TotalCount != len(list.Notes) || counted != len(list.Notes) {
				t.Errorf("%d notes are listed, but %d counted, and %d in folders", len(list.Notes), list.TotalCount, counted)
			}
			return response.Body
		}
	}},
	"stream": {closedTo: "PEER", begin: func(t *testing.T, c *hubtest.Client) func() string {
		stream := c.Listen(t, feed{})
		return func() string {
			stream.Until(t, publicNote)
			return stream.Transcript()
		}
	}},
	"resumed stream": {closedTo: "PEER", begin: func(t *testing.T, c *hubtest.Client) func() string {
		cursor := c.Head(t)
		return func() string {
			stream := c.With("Last-Event-ID", cursor).Subscribe(t, feed{})
			stream.Until(t, publicNote)
			return stream.Transcript()
		}
	}},
	"replay": {begin: func(t *testing.T, c *hubtest.Client) func() string {
		cursor := c.Head(t)
		return func() string { return c.Ask(t, feed{Cursor: cursor}).OK(t).Body }
	}},
	"snapshot": {begin: func(t *testing.T, c *hubtest.Client) func() string {
		return func() string { return c.Ask(t, feed{From: "BEGINNING"}).OK(t).Body }
	}},
	"long-poll": {begin: func(t *testing.T, c *hubtest.Client) func() string {
		answer := c.Park(t, feed{Cursor: c.Head(t)})
		return func() string { return answer().OK(t).Body }
	}},
}

func TestEachCredentialSeesExactlyItsNotesThroughEachInterface(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	readers := everyReader(t, hub)
	// All are open at once, so that bytes shared between readers would show.
	finishes := map[[2]string]func() string{}
	for who, r := range readers {
		if got := hubtest.Query[struct{ Class string }](t, r.client, `{ viewer { class } }`, nil).Class; got != r.class {
			t.Errorf("%s has the class %s, want %s", who, got, r.class)
		}
		for how, w := range ways {
			if w.closedTo != r.class {
				finishes[[2]string{who, how}] = w.begin(t, r.client)
			}
		}
	}
	var edits []vars
	for _, n := range guardedNotes {
		edits = append(edits, hubtest.Upsert(n.path, hubtest.InSubgraph(n.subgraph, "# The "+n.word+"\nAll about the "+n.word)))
	}
	hub.Admin.Write(t, edits...)

	for cell, finish := range finishes {
		got, sees := finish(), strings.Fields(readers[cell[0]].sees)
		for _, n := range guardedNotes {
			if slices.Contains(sees, n.word) && !strings.Contains(got, "All about the "+n.word) {
				t.Errorf("%s, by %s, misses %s", cell[0], cell[1], n.path)
			} else if !slices.Contains(sees, n.word) && strings.Contains(got, n.word) {
				t.Errorf("%s, by %s, sees %s", cell[0], cell[1], n.path)
			}
		}
	}
}

func TestNewHubShowsAnonymousReadersNothing(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	hub.Admin.Put(t, "a.md", hubtest.InSubgraph("public", "text"))
	anonymous := hub.Anonymous()
	for _, query := range []string{`{ note(path: "a.md") { path } }`, `{ notes { totalCount } }`, `{ folders { path } }`, `{ changesSince { nextCursor } }`} {
		anonymous.Do(t, query, nil).Refused(t, "UNAUTHENTICATED")
	}
	refusal(t, anonymous.Subscribe(t, feed{})).Refused(t, "UNAUTHENTICATED")
	anonymous.Do(t, `{ viewer { class } __schema { queryType { name } } }`, nil).OK(t)

	hub.SetPublicAccess(t, access{Subgraphs: []string{"public"}})
	if got := hubtest.Query[struct{ Actor *string }](t, anonymous, `{ note(path: "a.md") { actor } }`, nil); got.Actor != nil {
		t.Errorf("an anonymous reader learns the name %q", *got.Actor)
	}
	if response := anonymous.Edit(t, hubtest.Hide("a.md")); response.Code() != "UNAUTHENTICATED" && response.Code() != "FORBIDDEN" {
		t.Errorf("an anonymous write: %s", response)
	}
	for _, wider := range []access{{Write: []string{"**"}}, {Kbs: []string{"north"}}} {
		hub.Admin.Do(t, `mutation($a: AccessInput!) { setPublicAccess(access: $a) { all } }`, vars{"a": wider}).Refused(t, "BAD_INPUT")
	}
}

// refusal returns the answer to a subscription that failed at its start, whether
// that came in place of the stream or as its first event.
func refusal(t *testing.T, stream *hubtest.Stream) *hubtest.Response {
	t.Helper()
	if stream.Response.Body != "" {
		return stream.Response
	}
	event := stream.Next(t)
	if event.ID != "" {
		t.Errorf("a refusal has the id %q", event.ID)
	}
	return event.Response
}

func TestSharedPagesKeepReadersApart(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	hub.SetPublicAccess(t, access{Read: []string{"**"}})
	ada := hub.NewUser(t, "ada", access{Write: []string{"**"}})
	byActor := feed{Fields: "event path actor"}
	streams := []*hubtest.Stream{hub.Admin.Listen(t, byActor), hub.Anonymous().Listen(t, byActor), ada.Listen(t, byActor), ada.Listen(t, feed{})}
	for _, path := range []string{"a.md", "b.md", "c.md"} {
		ada.Put(t, path, "text")
		for i, named := range []bool{true, false, true, false} {
			if actor := streams[i].Until(t, path)[0].Actor; strings.Contains(actor, "ada") != named {
				t.Errorf("stream %d got the actor %q", i, actor)
			}
		}
	}
}
