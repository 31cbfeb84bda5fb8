package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func shellWithThreeNotes(t *testing.T) userShell {
	t.Helper()
	sh := newUserShell(t)
	sh.hub.Admin.Write(t, hubtest.Upsert("a/1.md", ""), hubtest.Upsert("b/1.md", ""), hubtest.Upsert("c.md", hubtest.InSubgraph("team", "")))
	return sh
}

func TestUserAndTokenCommands(t *testing.T) {
	t.Parallel()
	sh := shellWithThreeNotes(t)
	sh.with("NOTEWIRE_KB=lab").prints("ada\tuser\tread \"{a,x}/**\"\n", "user", "add", "ada", "--read", "{a,x}/**")
	ada := sh.with("NOTEWIRE_TOKEN=" + sh.secret("token", "create", "ada"))
	ada.prints("a/1.md\n", "ls")
	ada.fails(1, "admin", "user", "ls")

	sh.ok("user", "grant", "Ada", "--add", "--subgraph", "team")
	ada.prints("a/1.md\nc.md\n", "ls")
	sh.with("NOTEWIRE_TOKEN="+ada.secret("token", "scoped", "--read", "{a,b}/**")).prints("a/1.md\n", "ls")
	sh.fails(2, "--none", "user", "grant", "ada")
	if told := sh.ok("user", "grant", "ada", "--write", "b/**").Stderr; !strings.Contains(told, "subgraph team") {
		t.Errorf("the loss is not named in %q", told)
	}
	ada.prints("b/1.md\n", "ls")
	sh.ok("user", "admin", "ada")
	ada.prints("a/1.md\nb/1.md\nc.md\n", "ls")
	sh.ok("user", "admin", "ada", "--off")
	sh.prints("ada\tuser\twrite b/**\nadmin\tadmin\teverything\n", "user", "list")

	if cookie := hubtest.Fetch(t, http.MethodGet, sh.secret("user", "link", "ada")).Header.Get("Set-Cookie"); cookie == "" {
		t.Error("the link signs nobody in")
	}
	for line := range strings.Lines(ada.ok("token", "ls").Stdout) {
		sh.ok("token", "revoke", strings.Fields(line)[0])
	}
	ada.fails(1, `"code":"UNAUTHENTICATED"`, "ls", "--json")
	sh.ok("user", "rm", "ada")
	sh.fails(1, "notewire user ls", "user", "rm", "ada")
}

func TestKeyAndPublicCommands(t *testing.T) {
	t.Parallel()
	sh := shellWithThreeNotes(t)
	var key hubtest.Credential
	if err := json.Unmarshal([]byte(sh.ok("key", "create", "ci", "--json").Stdout), &key); err != nil {
		t.Fatal(err)
	}
	remote := sh.with("NOTEWIRE_URL=" + sh.hub.URL)
	remote.prints("a/1.md\nb/1.md\nc.md\n", "ls", "--token", key.Secret)
	if listed := sh.ok("key", "ls").Stdout; !strings.Contains(listed, key.ID+"\tAPI_KEY\tci\t") || strings.Contains(listed, key.Secret) {
		t.Errorf("listed %q", listed)
	}
	sh.ok("key", "revoke", key.ID)
	sh.fails(1, "notewire key ls", "key", "revoke", key.ID)
	remote.fails(1, `"code":"UNAUTHENTICATED"`, "ls", "--token", key.Secret, "--json")

	sh.prints("nothing\n", "public")
	remote.fails(1, "--token", "ls")
	sh.prints("subgraph team\n", "public", "set", "--subgraph", "team")
	sh.prints("subgraph team, read a/**\n", "public", "set", "--add", "--read", "a/**")
	remote.prints("a/1.md\nc.md\n", "ls")
	sh.prints("nothing\n", "public", "set", "--none")
}

func TestPeerCommands(t *testing.T) {
	t.Parallel()
	sh := shellWithThreeNotes(t)
	sh.secret("peer", "invite", "lab", "--read", "a/**")
	if told := sh.ok("peer", "grant", "lab", "--add", "--read", "b").Stderr; !strings.Contains(told, "'b/**'") {
		t.Errorf("no warning of a folder's bare name in %q", told)
	}
	sh.prints("a/1.md\n", "peer", "preview", "lab")
	sh.ok("peer", "grant", "lab", "--subgraph", "team")
	sh.prints("c.md\n", "peer", "preview", "lab")
	sh.prints("lab\tnever\tsubgraph team\n", "peer", "ls")

	var invite hubtest.Invite
	if err := json.Unmarshal([]byte(sh.ok("peer", "rotate", "lab", "--json").Stdout), &invite); err != nil {
		t.Fatal(err)
	}
	invite.Client().Do(t, "{ viewer { name } }", nil).OK(t)
	sh.ok("peer", "revoke", "lab")
	invite.Client().Do(t, "{ viewer { name } }", nil).Unauthorized(t)
	sh.fails(1, "notewire peer ls", "peer", "revoke", "lab")
}

func TestLocalKeyGoesOnlyToTheLocalHub(t *testing.T) {
	t.Parallel()
	sh := shellWithThreeNotes(t)
	var calls atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		if got := r.Header.Get("Authorization"); got != "" {
			t.Errorf("another server got %q", got)
		}
		http.NotFound(w, r)
	}))
	defer other.Close()

	sh.fails(1, "404", "ls", "--url", other.URL)
	sh.with("NOTEWIRE_URL="+other.URL, "NOTEWIRE_TOKEN=theirs").prints("c.md\n", "ls", "c.md", "--data", sh.hub.Data)
	sh.with("NOTEWIRE_URL=", "NOTEWIRE_JSON=").prints("c.md\n", "ls", "c.md")
	sh.fails(2, "<dir> is empty", "sync", "")
	sh.fails(2, "--token is empty", "ls", "--token", "")
	if calls.Load() != 1 {
		t.Errorf("the other server got %d calls, want 1", calls.Load())
	}
	sh.hub.Kill()
	sh.fails(1, "notewire serve", "ls")
}

func TestUsageErrorsEndInACommand(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"lss":                                 "notewire --help\n",
		"--json ls":                           "notewire --help\n",
		"user grant":                          "notewire user grant --help\n",
		"ls --url hub.test":                   "notewire ls --help\n",
		"get caf\xe9.md":                      "notewire --help\n",
		"wait --timeout soon":                 "notewire wait --help\n",
		"wait --consumer a --cursor-file b":   "notewire wait --help\n",
		"put a.md --append --expect-hash f00": "notewire put --help\n",
	} {
		result := hubtest.Run(t, hubtest.Command(t, strings.Fields(args)...))
		if result.Status != 2 || !strings.HasSuffix(result.Stderr, want) {
			t.Errorf("%q: %+v", args, result)
		}
	}
}

func TestShellCompletion(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{"notewire peer pre": "preview\n", "notewire wait --fol": "--follow\n"} {
		cmd := hubtest.Command(t)
		cmd.Env = append(cmd.Env, "COMP_LINE="+line)
		if result := hubtest.Run(t, cmd); result.Stdout != want {
			t.Errorf("%q: %+v", line, result)
		}
	}
}

func TestMuteCommands(t *testing.T) {
	t.Parallel()
	admin := newUserShell(t)
	admin.ok("user", "add", "ada", "--read", "**")
	ada := admin.secret("token", "create", "ada")
	admin.ok("watch", "create", "news", "--user", "ada", "--debounce", "1s")
	admin.hub.Admin.Put(t, "a.md", "a")
	var line []string
	hubtest.Eventually(t, "the fire arrives", func() bool {
		line = strings.Split(strings.TrimSpace(admin.ok("watch", "inbox", "--token", ada).Stdout), "\t")
		return len(line) == 5
	})
	owner := line[4]

	admin.ok("watch", "mute", owner, "--token", ada)
	admin.prints(owner+"\n", "watch", "muted", "--token", ada)
	admin.prints("", "watch", "inbox", "--token", ada)
	admin.ok("watch", "unmute", owner, "--token", ada)
	admin.prints("", "watch", "muted", "--token", ada)
}
