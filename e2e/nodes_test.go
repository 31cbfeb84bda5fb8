package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/datadir"
	"github.com/notewire/notewire/internal/store/pgtest"
)

// via returns a client with the same credential that calls another node.
func via(node *hubtest.Hub, c *hubtest.Client) *hubtest.Client {
	return node.Anonymous().With("Authorization", c.Header.Get("Authorization"))
}

func TestNodesThatStartTogetherAreOneHubWithOneKey(t *testing.T) {
	t.Parallel()
	database := pgtest.New(t)
	dirs := []datadir.Dir{datadir.Dir(t.TempDir()), datadir.Dir(t.TempDir()), datadir.Dir(t.TempDir())}
	for _, dir := range dirs {
		hubtest.Spawn(t, hubtest.Command(t, "serve", "--listen", "127.0.0.1:0", "--data", string(dir), "--db", database.URL))
	}
	var keys []string
	var nodes []*hubtest.Hub
	for _, dir := range dirs {
		node := &hubtest.Hub{}
		hubtest.Eventually(t, "the node is ready", func() bool {
			node.URL, _ = dir.URL()
			return node.URL != ""
		})
		if key, err := dir.Key(); err == nil {
			keys = append(keys, key)
		}
		nodes = append(nodes, node)
	}
	if len(keys) != 1 {
		t.Fatalf("%d nodes wrote a key", len(keys))
	}
	token := nodes[0].As(keys[0]).Mint(t, access{Read: []string{"**"}}, 600)
	cursor := nodes[1].As(keys[0]).Put(t, "a.md", "").Cursor
	for _, node := range nodes {
		if got := node.As(token).Head(t); got != cursor {
			t.Errorf("a node's head is %s, want %s", got, cursor)
		}
	}
}

func TestRacingWritersOnThreeNodesLeaveNoGap(t *testing.T) {
	t.Parallel()
	nodes := hubtest.StartNodes(t, pgtest.New(t), 3)
	brief := feed{Cursor: nodes[0].Admin.Head(t), Fields: "event path versionId"}
	var streams []*hubtest.Stream
	for _, node := range nodes {
		streams = append(streams, node.Admin.Listen(t, brief))
	}
	const writers, writes = 9, 20
	var running sync.WaitGroup
	for writer := range writers {
		running.Go(func() {
			for n := range writes {
				path := fmt.Sprintf("%d/%d.md", writer, n)
				edits := []vars{hubtest.Upsert(path, ""), hubtest.Append("count.md", "x")}
				written, err := nodes[writer%3].Admin.Try(hubtest.UpdateNotes, vars{"edits": edits})
				if err != nil || written.Code() != "" {
					t.Errorf("a write failed: %v, %v", written, err)
					return
				}
				read, err := nodes[(writer+1)%3].Admin.Try(`query($path: String!) { note(path: $path) { path } }`, vars{"path": path})
				if err != nil || !strings.Contains(read.Body, path) {
					t.Errorf("%s cannot be read on the next node: %v, %v", path, read, err)
				}
			}
		})
	}
	running.Wait()
	last := nodes[0].Admin.Put(t, "end.md", "").Cursor
	if page := nodes[1].Admin.Poll(t, feed{Cursor: last}); page.Reset {
		t.Error("another node's newest cursor resets")
	}
	logged := nodes[2].Admin.Drain(t, brief).Changes
	if count := nodes[1].Admin.Note(t, "count.md").Content; len(logged) != 2*writers*writes+1 || len(count) != writers*writes {
		t.Fatalf("the log has %d changes, and the count is %d", len(logged), len(count))
	}
	for _, stream := range streams {
		stream.Until(t, "end.md").Want(t, logged.String())
	}
}

func TestAKilledNodesStreamResumesOnAnother(t *testing.T) {
	t.Parallel()
	nodes := hubtest.StartNodes(t, pgtest.New(t), 3)
	ada := nodes[0].NewUser(t, "ada", access{Read: []string{"open/**"}})
	stream := ada.Listen(t, feed{})
	keyed := vars{"key": "once", "edits": []vars{hubtest.Append("open/a.md", "x")}}
	nodes[0].Admin.Do(t, hubtest.UpdateNotes, keyed).OK(t)
	stream.Until(t, "open/a.md")

	nodes[0].Kill()
	nodes[1].Admin.Do(t, hubtest.UpdateNotes, keyed).OK(t)
	nodes[1].Admin.Write(t, hubtest.Upsert("open/b.md", ""), hubtest.Upsert("closed.md", ""))
	resumed := via(nodes[2], ada).With("Last-Event-ID", stream.LastID).Subscribe(t, feed{})
	nodes[1].Admin.Put(t, "open/c.md", "")
	resumed.Until(t, "open/c.md").Want(t, "CREATE open/b.md, CREATE open/c.md")
	if strings.Contains(resumed.Transcript(), `"reset":true`) {
		t.Errorf("the stream was reset:\n%s", resumed.Transcript())
	}
}

func TestChangesOfAccessHoldOnEveryNode(t *testing.T) {
	t.Parallel()
	nodes := hubtest.StartNodes(t, pgtest.New(t), 3)
	key := nodes[0].NewKey(t, "spare")
	revoked := nodes[1].As(key.Secret)
	stream, poll := revoked.Listen(t, feed{}), revoked.Park(t, feed{Cursor: revoked.Head(t)})
	ada := via(nodes[1], nodes[0].NewUser(t, "ada", access{Write: []string{"**"}}))
	narrowed := ada.Listen(t, feed{})

	nodes[0].Revoke(t, key.ID)
	nodes[0].SetUserAccess(t, "ada", access{Read: []string{"open/**"}})
	ada.Edit(t, hubtest.Upsert("hers.md", "")).Refused(t, "FORBIDDEN")
	nodes[2].Admin.Write(t, hubtest.Upsert("afterwards.md", ""), hubtest.Upsert("open/a.md", ""))
	wantCutOff(t, revoked, stream, poll)
	narrowed.Until(t, "open/a.md").Want(t, "CREATE open/a.md")
}

func TestALiveQueryRunsNoSQLForAnotherTypesWritesOnAnotherNode(t *testing.T) {
	t.Parallel()
	database := pgtest.New(t)
	link := database.Link(t)
	writer := hubtest.StartNode(t, database.URL, "")
	reader := hubtest.StartNode(t, link.URL+"&default_query_exec_mode=exec", writer.Key)
	const task = "---\ntype: task\n---\n"
	writer.Admin.Put(t, "task.md", task)
	// Each result reads the notes' history, by the only query that names this column.
	historyReads := func() int { return link.Sent("previous") }
	live := reader.Admin.Open(t, `subscription { liveNotes(filter: {types: ["task"]}) { notes { path versions { id } } } }`, nil)
	live.Next(t).OK(t)
	before, all := historyReads(), reader.Admin.Listen(t, feed{Fields: "event path"})

	for i := range 10 {
		path := fmt.Sprint("memo", i, ".md")
		writer.Admin.Put(t, path, "---\ntype: memo\n---\n")
		all.Until(t, path)
	}
	if got := historyReads(); got != before {
		t.Errorf("memos caused %d reads", got-before)
	}
	writer.Admin.Put(t, "second.md", task)
	if event := live.Next(t); !strings.Contains(event.Body, "second.md") || historyReads() == before {
		t.Errorf("after a task the event is %s, with %d reads", event.Response, historyReads()-before)
	}
}
