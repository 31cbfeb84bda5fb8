package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// sdkSetup is a major version of the TypeScript MCP SDK, and a transport. Version
// 1 opens with a handshake, and version 2 speaks the protocol that has none.
type sdkSetup struct{ sdk, transport string }

func eachSDKSetup(t *testing.T, setups []sdkSetup, test func(t *testing.T, s sdkSetup)) {
	t.Helper()
	if _, err := os.Stat(filepath.Join("agents", "node_modules")); err != nil {
		const advice = "the MCP clients are not installed; run: npm ci --prefix e2e/agents"
		if os.Getenv("CI") == "true" {
			t.Fatal(advice)
		}
		t.Skip(advice)
	}
	for _, s := range setups {
		t.Run(s.transport+" "+s.sdk, func(t *testing.T) {
			t.Parallel()
			test(t, s)
		})
	}
}

func (s sdkSetup) command(t *testing.T, script string, hub *hubtest.Hub) *exec.Cmd {
	t.Helper()
	stdio := hub.Command(t, "mcp")
	cmd := exec.Command("node", append([]string{filepath.Join("agents", script)}, stdio.Args...)...)
	cmd.Env = append(stdio.Environ(), "SDK="+s.sdk)
	if s.transport == "http" {
		cmd.Env = append(cmd.Env, "MCP_URL="+hub.URL+"/mcp", "TOKEN="+hub.Key)
	}
	return cmd
}

// sdkAgent is a running agent.js.
type sdkAgent struct {
	t       *testing.T
	process *hubtest.Process
	input   *json.Encoder
	calls   int
}

func (s sdkSetup) start(t *testing.T, hub *hubtest.Hub) *sdkAgent {
	t.Helper()
	cmd := s.command(t, "agent.js", hub)
	input, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	return &sdkAgent{t: t, process: hubtest.Spawn(t, cmd), input: json.NewEncoder(input)}
}

// begin starts a call, and returns a function that waits for its result.
func (a *sdkAgent) begin(name string, arguments vars) func() toolResult {
	a.t.Helper()
	if err := a.input.Encode(vars{"name": name, "arguments": arguments}); err != nil {
		a.t.Fatal(err)
	}
	number := a.calls
	a.calls++
	return func() (result toolResult) {
		a.t.Helper()
		hubtest.Eventually(a.t, name+" returns", func() bool { return len(a.process.Stdout.Lines()) > number || a.process.Exited() })
		if lines := a.process.Stdout.Lines(); len(lines) <= number || json.Unmarshal([]byte(lines[number]), &result) != nil {
			a.t.Fatalf("%s gave no result", name)
		}
		return result
	}
}

func (a *sdkAgent) call(name string, arguments vars) toolResult {
	a.t.Helper()
	return a.begin(name, arguments)()
}

func TestAgentsOnTwoHubs(t *testing.T) {
	t.Parallel()
	// The second agent takes the other SDK, so that all four set-ups run.
	eachSDKSetup(t, []sdkSetup{{"1", "http"}, {"1", "stdio"}}, func(t *testing.T, s sdkSetup) {
		north, south := hubtest.Start(t), hubtest.Start(t)
		linkHubs(t, north, "south", south, access{Read: []string{"answers/**"}})
		linkHubs(t, south, "north", north, access{Read: []string{"questions/**"}})
		asker, answerer := s.start(t, north), sdkSetup{"2", s.transport}.start(t, south)
		askAcrossHubs(t, asker, answerer)
		useEveryOtherTool(t, asker, north)
		useEveryOtherTool(t, answerer, south)
	})
}

func askAcrossHubs(t *testing.T, asker, answerer *sdkAgent) {
	start := answerer.call("changes_since", vars{"kb": "north"}).ok(t).NextCursor
	asked := asker.begin("ask_note", vars{"path": "questions/tide.md", "question": "When is high tide?", "answer": "answers/**", "kb": "south"})
	seen := answerer.call("changes_since", vars{"kb": "north", "cursor": start, "waitSeconds": 300, "includeContent": true}).ok(t).Changes
	if len(seen) != 1 || seen[0].Content != "When is high tide?\n" || answerer.call("read_note", vars{"kb": "north", "path": seen[0].Path}).ok(t).Content != seen[0].Content {
		t.Fatalf("the other hub saw %+v", seen)
	}
	answerer.call("edit_notes", vars{"edits": []vars{hubtest.Upsert("private.md", "At six."), hubtest.Upsert("answers/tide.md", "At six & < seven.")}}).ok(t)
	if got := asked().ok(t).Answers; len(got) != 1 || got[0].Path != "answers/tide.md" || got[0].Text != "At six & < seven." {
		t.Fatalf("the answers are %+v", got)
	}
	if hits := asker.call("search", vars{"query": "six", "kbs": []string{"south"}}).ok(t).Hits; len(hits) != 1 || hits[0].Kb != "south" || hits[0].Snippet != "At six & < seven." {
		t.Errorf("the hits are %+v", hits)
	}
}

// useEveryOtherTool has the SDK check each kind of result against its schema.
func useEveryOtherTool(t *testing.T, agent *sdkAgent, hub *hubtest.Hub) {
	createTopic(t, hub, "jobs", vars{"required": []string{"kind"}})
	watch := agent.call("create_watch", vars{"name": "jobs", "filter": vars{"topics": []string{"jobs"}}, "debounceSeconds": 1}).ok(t)
	if refusal := agent.call("publish", vars{"topic": "jobs", "body": "dredge the harbour"}).refused(t, "SCHEMA_VIOLATION"); refusal.Field != "kind" {
		t.Errorf("the refusal is %+v", refusal)
	}
	message := agent.call("publish", vars{"topic": "jobs", "fields": vars{"kind": "dig"}, "body": "dredge the harbour"}).ok(t).Changes[0]
	hub.Admin.Put(t, "twin.md", "dredge the harbour")
	var fires []toolValue
	hubtest.Eventually(t, "the watch fires", func() bool {
		fires = agent.call("read_inbox", vars{}).ok(t).Fires
		return len(fires) > 0
	})
	for what, got := range map[string][]toolValue{
		"inbox":   fires[0].Changes,
		"list":    agent.call("list_notes", vars{"where": []vars{{"field": "kind", "equals": "dig"}}}).ok(t).Notes,
		"similar": agent.call("similar_notes", vars{"path": "twin.md"}).ok(t).Hits,
	} {
		if len(got) == 0 || got[0].Path != message.Path {
			t.Errorf("%s: got %+v, want %s", what, got, message.Path)
		}
	}
	if len(agent.call("list_kbs", vars{}).ok(t).Kbs) != 1 || agent.call("list_topics", vars{}).ok(t).Topics[0].Name != "jobs" ||
		agent.call("list_watches", vars{}).ok(t).Watches[0].ID != watch.ID || len(agent.call("read_inbox", vars{"after": fires[0].ID}).ok(t).Fires) != 0 ||
		!agent.call("delete_watch", vars{"id": "jobs"}).ok(t).Deleted || len(agent.call("list_watches", vars{}).ok(t).Watches) != 0 {
		t.Errorf("a list is wrong:\n%s", agent.process.Stdout.String())
	}
}

func TestAgentsNeitherOverwriteNorMiss(t *testing.T) {
	t.Parallel()
	eachSDKSetup(t, []sdkSetup{{"1", "stdio"}, {"2", "http"}}, func(t *testing.T, s sdkSetup) {
		hub := hubtest.Start(t, "--max-wait-seconds", "1")
		agents := []*sdkAgent{s.start(t, hub), s.start(t, hub)}
		hub.Admin.Put(t, "plan.md", "first")
		var writes []func() toolResult
		bases := []string{agents[0].call("read_note", vars{"path": "plan.md"}).ok(t).Hash, agents[1].call("read_note", vars{"path": "plan.md"}).ok(t).Hash}
		for i, text := range []string{"mine", "yours"} {
			writes = append(writes, agents[i].begin("edit_notes", vars{"edits": []vars{{"upsert": vars{"path": "plan.md", "content": text, "expectedHash": bases[i]}}}}))
		}
		winner, loser := writes[0](), writes[1]()
		if winner.IsError {
			winner, loser = loser, winner
		}
		if now := hub.Admin.Note(t, "plan.md").Hash; winner.ok(t).Changes[0].Hash != now || loser.refused(t, "CONFLICT").ActualHash != now {
			t.Errorf("the note has the hash %s after %+v and %+v", now, winner.Content, loser.Content)
		}

		idle := agents[0].call("changes_since", vars{"waitSeconds": 300}).ok(t)
		hub.WhileAway(t, func(admin *hubtest.Client) { admin.Put(t, "missed.md", "") })
		if next := agents[0].call("changes_since", vars{"cursor": idle.NextCursor}).ok(t); len(idle.Changes) != 0 || len(next.Changes) != 1 || next.Changes[0].Path != "missed.md" {
			t.Errorf("got %+v, then %+v", idle, next)
		}
		if s.transport == "stdio" {
			hub.Stop(t)
			agents[0].call("list_notes", vars{}).refused(t, "UNAVAILABLE")
		}
	})
}

func TestAnAgentKilledInMidPageLosesNothing(t *testing.T) {
	t.Parallel()
	eachSDKSetup(t, []sdkSetup{{"1", "http"}, {"2", "stdio"}}, func(t *testing.T, s sdkSetup) {
		hub := hubtest.Start(t)
		createTopic(t, hub, "jobs", nil)
		callTool(t, hub.Admin, "changes_since", vars{"consumer": "worker"}).ok(t)
		for job := range strings.SplitSeq("abcdefg", "") {
			callTool(t, hub.Admin, "publish", vars{"topic": "jobs", "body": job}).ok(t)
		}
		dying := s.command(t, "worker.js", hub)
		dying.Env = append(dying.Env, "DIE_AT=e")
		first, second := hubtest.Run(t, dying), hubtest.Run(t, s.command(t, "worker.js", hub))
		if first.Stdout != "a b c d " || first.Status == 0 || second.Stdout != "d e f g " || second.Status != 0 {
			t.Errorf("got %+v, then %+v", first, second)
		}
	})
}
