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

func TestPairingTakesTwoCommands(t *testing.T) {
	t.Parallel()
	a, b := newUserShell(t), newUserShell(t)
	b.hub.Admin.Write(t, hubtest.Upsert("papers/a.md", "about otters"), hubtest.Upsert("private.md", "about otters"))
	endpoint := b.hub.URL + "/peer/graphql"
	invite := b.secret("peer", "invite", "home", "--subgraph", "partners", "--read", "papers/**")
	line := "lab\t" + endpoint + "\treachable\tsubgraph partners, read papers/**\n"
	a.prints(line, "kb", "add", "Lab", invite)
	a.prints(line, "kb", "list")
	a.prints("about otters", "get", "papers/a.md", "--kb", "lab")
	a.fails(1, "no note", "get", "private.md", "--kb", "lab")
	a.prints("lab\tpapers/a.md\tabout otters\n", "search", "otters", "--kb", "lab")

	// As mail leaves it: wrapped, and with other line ends.
	bare := b.secret("peer", "invite", "stranger")
	added := a.piping("\ufeff"+bare[:60]+"\r\n  "+bare[60:]+"\r\n").ok("kb", "add", "bare")
	if !strings.HasSuffix(added.Stdout, "\treachable\tnothing\n") || !strings.Contains(added.Stderr, "grants this hub nothing") {
		t.Errorf("an empty grant gave %+v", added)
	}
	a.ok("kb", "rm", "bare")
	a.fails(1, "there is no kb", "kb", "remove", "bare")
	a.fails(1, "there is no kb", "get", "a.md", "--kb", "bare")
	a.fails(1, "not a whole invite", "kb", "add", "cut", invite[:len(invite)-10])
	// Refused before any connection, to a name that cannot exist.
	exposed := redirected(hubtest.Invite{Audience: "a", Kid: "k", Secret: "s"}, "http://hub.invalid/peer/graphql")
	a.fails(1, "--allow-http", "kb", "add", "far", exposed.Invite)

	a.prints(line, "kb", "add", "lab", b.secret("peer", "rotate", "home"))
	a.fails(1, "refused this hub", "kb", "add", "old", invite)
	b.hub.Stop(t)
	a.fails(1, "no answer", "kb", "add", "down", bare)
	var listed struct {
		Name   string
		Status struct {
			Reachable bool
			Message   string
		}
	}
	output := a.ok("kb", "ls", "--json").Stdout
	if json.Unmarshal([]byte(output), &listed) != nil || listed.Name != "lab" || listed.Status.Reachable || !strings.Contains(listed.Status.Message, "no answer") {
		t.Errorf("a kb that is down is listed as %s", output)
	}
	if log := a.hub.Stderr.String(); strings.Contains(log+output, "nwi_") {
		t.Errorf("an invite was shown: %s", log+output)
	}
}

func TestWaitFollowsAKb(t *testing.T) {
	t.Parallel()
	p := newPair(t, everything)
	sh := userShell{t: t, hub: p.a, state: t.TempDir()}
	p.b.Admin.Put(t, "old.md", "")
	sh.prints("RESET\nCREATE\told.md\n", "wait", "--kb", "lab", "--from-beginning", "--cursor-file", filepath.Join(t.TempDir(), "cursor"))

	polling := sh.startWait("--kb", "lab", "--interval", "20ms")
	p.b.Admin.Put(t, "polled.md", "")
	if polling.Wait(t) != 0 || polling.Stdout.String() != "CREATE\tpolled.md\n" || p.tap.parked.Load() != 0 {
		t.Errorf("polling printed %q, with %d polls parked", polling.Stdout.String(), p.tap.parked.Load())
	}

	p.b.Admin.Put(t, "between.md", "")
	wait := sh.spawn("wait", "--kb", "lab", "--follow")
	p.awaitParked(t, 1)
	p.b.Kill()
	hubtest.Eventually(t, "wait meets the outage", func() bool { return strings.Contains(wait.Stderr.String(), "will keep trying") })
	p.b.Restart(t)
	p.b.Admin.Put(t, "later.md", "")
	awaitLastLine(t, wait, "CREATE\tlater.md")
	p.b.Run(t, "peer", "revoke", "home")
	if wait.Wait(t) != 1 || wait.Stdout.String() != "CREATE\tbetween.md\nCREATE\tlater.md\n" || !strings.Contains(wait.Stderr.String(), "refused this hub") {
		t.Errorf("wait printed %q and %q", wait.Stdout.String(), wait.Stderr.String())
	}
}

func TestTheDocumentedConsumerKeepsACopy(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("the example needs Node.js")
	}
	manual, err := os.ReadFile(filepath.Join("..", "docs", "federation.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```js\n")
	example, _, _ = strings.Cut(example, "```")
	hub := hubtest.Start(t, "--max-page-rows", "2")
	hub.Admin.Write(t, append(numbered("a", 0, 3), hubtest.Upsert("b/é.md", "é"))...)
	cmd := exec.Command("node", filepath.Join(hubtest.Folder(t, map[string]string{"follow.mjs": example}), "follow.mjs"))
	cmd.Env = append(os.Environ(), "INVITE="+hub.InvitePeer(t, "script", access{Read: []string{"a/**"}}).Invite)
	script := hubtest.Spawn(t, cmd)

	awaitLastLine(t, script, "a/000000.md a/000001.md a/000002.md")
	hub.Admin.Write(t, hubtest.Move("a/000000.md", "a/moved.md"), hubtest.Hide("a/000001.md"))
	awaitLastLine(t, script, "a/000002.md a/moved.md")
	hub.SetPeerAccess(t, "script", access{Read: []string{"b/**"}})
	awaitLastLine(t, script, "b/é.md")
	hub.Run(t, "peer", "revoke", "script")
	if script.Wait(t) == 0 || !strings.Contains(script.Stderr.String(), "UNAUTHENTICATED") {
		t.Errorf("the revoked script printed %s", script.Stderr.String())
	}
}
