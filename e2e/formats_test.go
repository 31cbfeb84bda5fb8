package e2e

import (
	"archive/zip"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/datadir"
)

var newFixture = flag.String("new-fixture", "", "write a database of today's format to this zip file")

// recording is what a hub answered before it became a fixture. Its secrets are
// those of that throw-away hub.
type recording struct {
	Key, Token string
	Peer       hubtest.Invite
	Exchanges  []exchange
}

type exchange struct{ As, Query, Answer string }

func (r *recording) ask(t *testing.T, hub *hubtest.Hub, as, query string) string {
	r.Peer.URL = hub.URL + "/peer/graphql"
	clients := map[string]*hubtest.Client{"key": hub.As(r.Key), "user": hub.As(r.Token), "peer": r.Peer.Client(), "anonymous": hub.Anonymous()}
	return clients[as].Do(t, query, nil).OK(t).Body
}

func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	t.Parallel()
	hubtest.NeedsSQLite(t)
	fixtures, _ := filepath.Glob("testdata/format-*.zip")
	if len(fixtures) == 0 {
		t.Fatal("there is no fixture")
	}
	for _, fixture := range fixtures {
		archive, err := zip.OpenReader(fixture)
		succeed(t, err)
		defer archive.Close()
		hub := hubtest.Start(t)
		hub.Stop(t)
		succeed(t, os.RemoveAll(hub.Data))
		succeed(t, os.CopyFS(hub.Data, archive))
		hub.Restart(t)

		var recorded recording
		text, err := fs.ReadFile(archive, "recording.json")
		succeed(t, err)
		succeed(t, json.Unmarshal(text, &recorded))
		for _, e := range recorded.Exchanges {
			if got := recorded.ask(t, hub, e.As, e.Query); got != e.Answer {
				t.Errorf("%s: as %s, %s\ngives %s\nnot   %s", fixture, e.As, e.Query, got, e.Answer)
			}
		}
		hub.As(recorded.Key).Put(t, "after the upgrade.md", "It still takes writes.")
	}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWriteAFixture(t *testing.T) {
	if *newFixture == "" {
		t.Skip("for a new format, run with -args -new-fixture testdata/format-N.zip")
	}
	hub, other := hubtest.Start(t), hubtest.Start(t)
	hub.NewUser(t, "ada", access{Subgraphs: []string{"team"}, Write: []string{"topics/**"}})
	hub.SetPublicAccess(t, access{Read: []string{"blog/**"}})
	recorded := recording{Key: hub.Key, Token: hub.NewToken(t, "ada").Secret, Peer: hub.InvitePeer(t, "lab", access{Read: []string{"日本語/**"}})}
	start := hub.Admin.Head(t)
	hub.Admin.Do(t, `mutation($invite: String!) {
		addKb(name: "other", invite: $invite) { name }
		createTopic(name: "jobs", schema: {required: ["kind"]}) { name }
		createWebhook(name: "unused", url: "https://hooks.example.com/notes") { id }
		createWatch(watch: {name: "blog", filter: {includePatterns: ["blog/**"]}, debounceSeconds: 1, users: ["ada"]}) { id }
	}`, vars{"invite": other.InvitePeer(t, "first", access{}).Invite}).OK(t)
	hub.Admin.Write(t, hubtest.Upsert("draft.md", "# Plan\r\n"), hubtest.Upsert("gone.md", hubtest.InSubgraph("team", "")),
		hubtest.Upsert("blog/post.md", "See [[Plan]] about herons.\x00"), hubtest.Upsert("日本語/庭.md", "庭の計画"))
	hub.Admin.Write(t, hubtest.Upsert("draft.md", "---\ntype: Task\nsubgraph: team\nstatus: open\ntags: [a, 2]\n---\n# Plan\n"),
		hubtest.Move("draft.md", "Plan.md"), hubtest.Hide("gone.md"))
	hub.Admin.Put(t, "closed.md", "---\nstatus: open\n---\n")
	hub.Admin.Do(t, `mutation { createWatch(watch: {name: "open", where: [{field: "status", equals: "open"}]}) { id } disableWatch(id: "open") { id } }`, nil).OK(t)
	hub.Admin.Put(t, "closed.md", "---\nstatus: done\n---\n")
	recorded.ask(t, hub, "user", `mutation { muteSender(name: "admin") }`)
	published := hubtest.Query[hubtest.Update](t, hub.As(recorded.Token), `mutation { publish(topic: "jobs", fields: {kind: "x"}) { cursor } }`, nil)
	recorded.ask(t, hub, "user", `mutation { acknowledge(consumer: "worker", cursor: "`+published.Cursor+`") }`)
	hubtest.Eventually(t, "the watch fires", func() bool { return len(hubtest.Query[[]any](t, hub.As(recorded.Token), "{ inbox { id } }", nil)) > 0 })

	feed := `{ changesSince(cursor: "` + start + `") { reset changes { event path previousPath versionId hash at } } }`
	for _, e := range []exchange{
		{As: "key", Query: `{ viewer { id hubId } notes { notes { id path title type subgraphs content hash updatedAt actor backlinks { path } versions { id path content at actor } } } }`},
		{As: "key", Query: `{ users { name admin access { subgraphs read write } } credentials { id kind name } peers { name } kbs { name url } topics { name schema } webhooks { name url } }`},
		{As: "key", Query: `{ watches { id name status lag fires { id status } } a: search(query: "herons") { hits { note { path } } } b: search(query: "計画") { hits { note { path } } } }`},
		{As: "key", Query: feed},
		{As: "user", Query: feed},
		{As: "peer", Query: feed},
		{As: "user", Query: `{ notes(where: [{field: "status", equals: "open"}, {field: "tags", equals: 2}], filter: {types: ["task"]}) { notes { path } } consumers { name cursor } inbox { id changes { path } } mutedSenders }`},
		{As: "anonymous", Query: `{ notes { notes { path } } }`},
	} {
		e.Answer = recorded.ask(t, hub, e.As, e.Query)
		recorded.Exchanges = append(recorded.Exchanges, e)
	}
	hub.Stop(t)

	database, err := os.ReadFile(datadir.Dir(hub.Data).Database())
	succeed(t, err)
	text, err := json.MarshalIndent(recorded, "", " ")
	succeed(t, err)
	file, err := os.Create(*newFixture)
	succeed(t, err)
	archive := zip.NewWriter(file)
	succeed(t, archive.AddFS(os.DirFS(hubtest.Folder(t, map[string]string{"notewire.db": string(database), "recording.json": string(text)}))))
	succeed(t, archive.Close())
	succeed(t, file.Close())
}
