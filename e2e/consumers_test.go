package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

const (
	consumeQuery = `query($name: String! = "worker", $cursor: String, $from: Start! = NOW, $filter: NoteFilter) {
		changesSince(consumer: $name, cursor: $cursor, from: $from, filter: $filter, limit: 2) { changes { event path } nextCursor hasMore reset } }`
	acknowledgeMutation = `mutation($cursor: String!) { acknowledge(consumer: "worker", cursor: $cursor) }`
)

func consume(t *testing.T, c *hubtest.Client, arguments vars) hubtest.Page {
	t.Helper()
	return hubtest.Query[hubtest.Page](t, c, consumeQuery, arguments)
}

func acknowledge(t *testing.T, c *hubtest.Client, cursor string) bool {
	t.Helper()
	return hubtest.Query[bool](t, c, acknowledgeMutation, vars{"cursor": cursor})
}

func putEmpty(t *testing.T, c *hubtest.Client, paths ...string) {
	t.Helper()
	for _, path := range paths {
		c.Put(t, path, "")
	}
}

func TestAConsumerMovesOnlyForwardAndOnlyWhenTold(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	ada := hub.NewUser(t, "ada", access{Read: []string{"**"}})
	putEmpty(t, hub.Admin, "before.md")
	start := consume(t, hub.Admin, nil)
	putEmpty(t, hub.Admin, "a.md", "b.md", "c.md")
	consume(t, ada, nil).Changes.Want(t, "")
	consume(t, hub.Admin, nil).Changes.Want(t, "CREATE a.md, CREATE b.md")
	page := consume(t, hub.Admin, vars{"name": "Worker"})
	page.Changes.Want(t, "CREATE a.md, CREATE b.md")
	first, again := acknowledge(t, hub.Admin, page.NextCursor), acknowledge(t, hub.Admin, page.NextCursor)
	if !first || !again || acknowledge(t, hub.Admin, start.NextCursor) {
		t.Error("acknowledge gave the wrong answer")
	}
	hub.Kill()
	hub.Restart(t)
	consume(t, hub.Admin, nil).Changes.Want(t, "CREATE c.md")
	hub.Admin.Open(t, `subscription { noteChanges(consumer: "worker") { nextCursor hasMore reset changes { event path } } }`, nil).Until(t, "c.md").Want(t, "CREATE c.md")

	// Another hub's cursor may lie ahead of all of this one's.
	other := hubtest.Start(t)
	putEmpty(t, other.Admin, strings.Split("abcdefghijklmnop", "")...)
	foreign := other.Admin.Head(t)
	hub.Admin.Do(t, acknowledgeMutation, vars{"cursor": foreign}).Refused(t, "BAD_CURSOR")
	key := hub.As(hub.NewKey(t, "spare").Secret)
	if page := consume(t, key, vars{"cursor": foreign}); !page.Reset || !acknowledge(t, key, page.NextCursor) {
		t.Errorf("a consumer is stuck after %+v", page)
	}
}

func TestAConsumerThatKeepsACopyResumesItsSnapshot(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	putEmpty(t, hub.Admin, "other.md", "in/a.md", "in/b.md", "in/c.md")
	narrow := vars{"from": "BEGINNING", "filter": vars{"includePatterns": []string{"in/**"}}}
	first := consume(t, hub.Admin, narrow)
	acknowledge(t, hub.Admin, first.NextCursor)
	second := consume(t, hub.Admin, narrow)
	second.Changes.Want(t, "CREATE in/c.md")
	if !acknowledge(t, hub.Admin, second.NextCursor) || acknowledge(t, hub.Admin, first.NextCursor) {
		t.Error("a snapshot's cursors are out of order")
	}
	if wider := consume(t, hub.Admin, vars{"from": "BEGINNING"}); !wider.Reset || wider.Changes[0].Path != "other.md" {
		t.Errorf("a wider filter gives %+v", wider)
	}
}

func TestConsumersAreCappedAndShowTheirLag(t *testing.T) {
	t.Parallel()
	s := newUserShell(t, "--max-consumers", "2", "--max-page-rows", "2")
	hub, scope := s.hub, access{Read: []string{"open/**"}}
	hub.SetPublicAccess(t, scope)
	consume(t, hub.Admin, vars{"name": "all"})
	consume(t, hub.Admin, vars{"name": "few", "filter": vars{"includePatterns": []string{"open/**"}}})
	hub.Admin.Do(t, consumeQuery, nil).Refused(t, "LIMIT_EXCEEDED", "--max-consumers")
	hub.Anonymous().Do(t, consumeQuery, nil).Refused(t, "UNAUTHENTICATED")
	if response := hub.InvitePeer(t, "north", scope).Client().Do(t, consumeQuery, nil); len(response.Errors) == 0 {
		t.Errorf("a peer has a consumer: %s", response)
	}
	consume(t, hub.As(hub.Admin.Mint(t, scope, 60)), nil)
	edits := []vars{hubtest.Upsert("open/a.md", "")}
	for i := range 30 {
		edits = append(edits, hubtest.Upsert(fmt.Sprint(i, ".md"), ""))
	}
	hub.Admin.Write(t, edits...)
	if got := fmt.Sprint(hubtest.Query[[]struct{ Lag int }](t, hub.As(hub.Admin.Mint(t, scope, 3600)), `{ consumers { lag } }`, nil)); got != "[{1}]" {
		t.Errorf("a new token of the same scope has the lags %s", got)
	}
	if got := s.ok("consumer", "ls").Stdout; !strings.HasPrefix(got, "all\t20+\t") || !strings.Contains(got, "\nfew\t1\t") {
		t.Errorf("consumer ls printed %q", got)
	}
	s.ok("consumer", "rm", "all")
	s.fails(1, "no consumer", "consumer", "rm", "all")
	consume(t, hub.Admin, nil)
}

func TestAWorkerKilledInMidPageLosesNothing(t *testing.T) {
	t.Parallel()
	s := newUserShell(t, "--max-page-rows", "3")
	s.ok("topic", "create", "jobs")
	worker := []string{"wait", "--topic", "jobs", "--consumer", "worker", "--content", "--exec"}
	idle := s.spawn(append(worker, "cat")...)
	hubtest.Eventually(t, "the consumer exists", func() bool { return s.ok("consumer", "ls").Stdout != "" })
	idle.Kill()
	for job := range strings.SplitSeq("abcdefg", "") {
		s.ok("topic", "publish", "jobs", "job-"+job)
	}
	// The shell's parent is the worker.
	const dying = `for job in $(grep -o 'job-.'); do [ $job = job-e ] && kill -9 $PPID && exit; echo $job; done`
	if got := hubtest.Run(t, s.command(append(worker, dying, "--follow")...)); got.Stdout != "job-a\njob-b\njob-c\njob-d\n" || got.Status == 0 {
		t.Fatalf("the first worker: %+v", got)
	}
	s.fails(1, "same changes again", append(worker, "false")...)
	// Another machine takes over.
	s.state = t.TempDir()
	s.prints("job-d\njob-e\njob-f\n", append(worker, "grep -o 'job-.'")...)
	s.prints("job-g\n", append(worker, "grep -o 'job-.'")...)
	s.fails(124, "", append(worker, "cat", "--timeout", "200ms")...)
}
