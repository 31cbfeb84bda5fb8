package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/store/pgtest"
)

func TestStreamsGoOnAfterPostgresRestarts(t *testing.T) {
	t.Parallel()
	server := pgtest.Own(t)
	nodes := hubtest.StartNodes(t, server.Database(t), 3)
	health := func(node *hubtest.Hub) int { return hubtest.Fetch(t, http.MethodGet, node.URL+"/healthz").Status }
	var streams []*hubtest.Stream
	for _, node := range nodes {
		streams = append(streams, node.Admin.Listen(t, feed{}))
	}

	server.Stop(t)
	for _, node := range nodes {
		for _, answer := range []*hubtest.Response{node.Admin.Edit(t, hubtest.Upsert("lost.md", "")), node.Admin.Ask(t, feed{})} {
			if answer.Refused(t, "UNAVAILABLE"); answer.Errors[0].Extensions["retryable"] != true {
				t.Errorf("the refusal is not retryable: %s", answer)
			}
		}
		if status := health(node); status != http.StatusServiceUnavailable {
			t.Errorf("/healthz answers %d", status)
		}
	}

	server.Start(t)
	for i, node := range nodes {
		hubtest.Eventually(t, "the node is healthy", func() bool { return health(node) == http.StatusOK })
		node.Admin.Put(t, string(rune('a'+i))+".md", "")
	}
	for _, stream := range streams {
		stream.Until(t, "c.md").Want(t, "CREATE a.md, CREATE b.md, CREATE c.md")
	}
}

func TestALargeNoteReachesANodeThatLostItsListener(t *testing.T) {
	t.Parallel()
	database := pgtest.New(t)
	writer := hubtest.StartNode(t, database.URL, "")
	// The listener cannot come back once the role may open no more connections.
	database.Exec(t, "CREATE ROLE deaf LOGIN; GRANT ALL ON ALL TABLES IN SCHEMA public TO deaf")
	t.Cleanup(func() { database.Exec(t, "DROP OWNED BY deaf; DROP ROLE deaf") })
	reader := hubtest.StartNode(t, strings.Replace(database.URL, "postgres@", "deaf@", 1), writer.Key)
	stream := reader.Admin.Listen(t, feed{Fields: "event path"})
	database.Exec(t, "ALTER ROLE deaf CONNECTION LIMIT 0")
	hubtest.Eventually(t, "the listener is closed", func() bool {
		return database.Exec(t, `SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity
			WHERE usename = 'deaf' AND state = 'idle' AND query IN ('SELECT', 'LISTEN notewire')`) > 0
	})

	large := strings.Repeat("x", 1<<20)
	writer.Admin.Put(t, "large.md", large)
	stream.Until(t, "large.md").Want(t, "CREATE large.md")
	database.Exec(t, "ALTER ROLE deaf CONNECTION LIMIT -1")
	if got := reader.Admin.Note(t, "large.md").Content; got != large {
		t.Errorf("the note has %d bytes", len(got))
	}
}

func TestCursorsSurviveADumpAndRestore(t *testing.T) {
	t.Parallel()
	old, fresh := pgtest.New(t), pgtest.New(t)
	before := hubtest.StartNode(t, old.URL, "")
	cursor := before.Admin.Put(t, "a.md", "").Cursor
	before.Admin.Put(t, "b.md", "")
	fresh.Restore(t, old.Dump(t))

	after := hubtest.StartNode(t, fresh.URL, before.Key)
	after.Admin.Put(t, "c.md", "")
	page := after.Admin.Drain(t, feed{Cursor: cursor})
	if page.Changes.Want(t, "CREATE b.md, CREATE c.md"); page.Reset {
		t.Error("the cursor resets")
	}
}

func TestANodeStopsWhenTheDatabaseIsRestoredUnderIt(t *testing.T) {
	t.Parallel()
	database := pgtest.New(t)
	node := hubtest.StartNode(t, database.URL, "")
	node.Admin.Put(t, "kept.md", "")
	dump := database.Dump(t)
	node.Admin.Put(t, "lost.md", "")
	var mirror hubtest.Mirror
	mirror.CatchUp(t, node.Admin, 0)

	database.Restore(t, dump)
	if status := node.Wait(t); status != 1 || !strings.Contains(node.Stderr.String(), "restored") {
		t.Fatalf("the node ended with %d:\n%s", status, node.Stderr.String())
	}
	node.Restart(t)
	mirror.CatchUp(t, node.Admin, 0)
	hubtest.SameNotes(t, mirror.Notes, map[string]string{"kept.md": ""})
}
