package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestOnlyKeysAndAdminsManage(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	everything := access{Read: []string{"**"}, Write: []string{"**"}}
	hub.SetPublicAccess(t, access{Read: []string{"**"}})
	hub.InvitePeer(t, "north", access{})
	hub.Admin.Put(t, "a.md", "text")
	key, ada := hub.NewKey(t, "spare"), hub.NewUser(t, "ada", everything)
	scoped := hub.As(hub.Admin.Mint(t, everything, 3600))
	head := hub.Admin.Head(t)

	for _, operation := range []string{
		`{ users { name } }`,
		`{ peers { name } }`,
		`{ publicAccess { all } }`,
		`{ peerPreview(name: "north") { totalCount } }`,
		`{ readers(path: "a.md") { name } }`,
		`mutation { createApiKey(name: "mine") { secret } }`,
		`mutation { createUser(name: "eve", admin: true) { name } }`,
		`mutation { setUserAccess(name: "ada", access: {}) { name } }`,
		`mutation { setUserAdmin(name: "ada", admin: true) { name } }`,
		`mutation { removeUser(name: "admin") }`,
		`mutation { createPersonalToken(user: "admin") { secret } }`,
		`mutation { createSignInLink(user: "admin") }`,
		`mutation { setPublicAccess(access: {}) { all } }`,
		`mutation { invitePeer(name: "south", access: {}) { secret } }`,
		`mutation { setPeerAccess(name: "north", access: {read: ["**"]}) { all } }`,
		`mutation { rotatePeer(name: "north") { secret } }`,
		`mutation { revokePeer(name: "north") }`,
	} {
		ada.Do(t, operation, nil).Refused(t, "FORBIDDEN")
		scoped.Do(t, operation, nil).Refused(t, "FORBIDDEN")
		if response := hub.Anonymous().Do(t, operation, nil); response.Code() != "UNAUTHENTICATED" && response.Code() != "FORBIDDEN" {
			t.Errorf("anonymous %s: %s", operation, response)
		}
	}
	scoped.Do(t, `mutation { createScopedToken(access: {}) }`, nil).Refused(t, "FORBIDDEN")
	scoped.Do(t, `{ credentials { id } }`, nil).Refused(t, "FORBIDDEN")
	for _, c := range []*hubtest.Client{ada, scoped, hub.Anonymous()} {
		c.Do(t, `mutation($id: ID!) { revokeCredential(id: $id) }`, vars{"id": key.ID})
	}
	hub.As(key.Secret).Do(t, `{ users { name } }`, nil).OK(t)
	if own := hubtest.Query[[]struct{ Name string }](t, ada, `{ credentials { name } }`, nil); len(own) != 1 || own[0].Name != "ada" {
		t.Errorf("a user lists the credentials %v", own)
	}
	if hub.Admin.Head(t) != head {
		t.Error("a refused call wrote to the log")
	}
}

func TestWritesNeedAWriteGlobAndTheSubgraph(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	before := map[string]string{"ada/a.md": "a", "ada/shared.md": hubtest.InSubgraph("board", "b"), "read/r.md": "r", "private/p.md": "p"}
	for path, content := range before {
		hub.Admin.Put(t, path, content)
	}
	ada := hub.NewUser(t, "ada", access{Subgraphs: []string{"team"}, Read: []string{"read/**"}, Write: []string{"ada/**"}})

	for _, edit := range []vars{
		hubtest.Upsert("read/r.md", "x"),
		hubtest.Append("read/new.md", "x"),
		hubtest.Hide("read/r.md"),
		hubtest.Move("read/r.md", "ada/r.md"),
		hubtest.Move("ada/a.md", "read/a.md"),
		hubtest.Upsert("ada/new.md", hubtest.InSubgraph("team, BOARD", "")),
		hubtest.Append("ada/new.md", hubtest.InSubgraph("board", "")),
		{"setFields": vars{"path": "ada/a.md", "set": vars{"Subgraphs": []string{"board"}}}},
		{"patch": vars{"path": "ada/shared.md", "find": "board", "replace": "press"}},
	} {
		ada.Edit(t, edit).Refused(t, "FORBIDDEN")
	}
	// A refusal must not tell whether a note is there.
	for _, edit := range []func(path string) vars{
		hubtest.Hide,
		func(path string) vars { return hubtest.Move("ada/a.md", path) },
		func(path string) vars { return vars{"upsert": vars{"path": path, "content": "", "expectedHash": ""}} },
	} {
		present := ada.Edit(t, edit("private/p.md")).Refused(t, "FORBIDDEN").Body
		if absent := ada.Edit(t, edit("private/q.md")).Body; strings.ReplaceAll(absent, "q.md", "p.md") != present {
			t.Errorf("a private note gives %s, an absent one %s", present, absent)
		}
	}

	scoped := hub.As(ada.Mint(t, access{Subgraphs: []string{"board"}, Write: []string{"ada/bot/**", "read/**"}}, 3600))
	for _, edit := range []vars{
		hubtest.Upsert("ada/a.md", "x"),
		hubtest.Upsert("read/r.md", "x"),
		hubtest.Upsert("ada/bot/a.md", hubtest.InSubgraph("team", "")),
		hubtest.Upsert("ada/bot/a.md", hubtest.InSubgraph("board", "")),
	} {
		scoped.Edit(t, edit).Refused(t, "FORBIDDEN")
	}
	hubtest.SameNotes(t, hub.Admin.Notes(t, nil), before)

	scoped.Put(t, "ada/bot/a.md", "x").Changes.Want(t, "CREATE ada/bot/a.md")
	ada.Write(t, hubtest.Append("ada/shared.md", "keeps a subgraph that ada lacks"), hubtest.Upsert("ada/a.md", hubtest.InSubgraph("team", ""))).
		Changes.Want(t, "UPDATE ada/shared.md, UPDATE ada/a.md")
}

func TestBadCredentialsAreNeverAnonymous(t *testing.T) {
	t.Parallel()
	hub, other := hubtest.Start(t), hubtest.Start(t)
	hub.SetPublicAccess(t, access{Read: []string{"**"}})
	personal, scoped := hub.NewToken(t, "admin").Secret, hub.Admin.Mint(t, access{}, 3600)
	wider := strings.Split(hub.Admin.Mint(t, access{Write: []string{"**"}}, 3600), ".")
	peer := hub.InvitePeer(t, "north", access{}).Client()
	peer.Endpoint = hub.Anonymous().Endpoint
	inURL := func(token string) *hubtest.Client {
		c := hub.Anonymous().ByGET()
		c.Endpoint += "?token=" + token
		return c
	}
	for name, c := range map[string]*hubtest.Client{
		"nonsense":                 hub.As("nonsense"),
		"an empty bearer":          hub.As(""),
		"a cut key":                hub.As(hub.Key[:len(hub.Key)-1]),
		"another scheme":           hub.Anonymous().With("Authorization", "Basic YWRtaW46YWRtaW4="),
		"nonsense as X-API-Key":    hub.Anonymous().With("X-API-Key", "nonsense"),
		"another hub's key":        hub.As(other.Key),
		"another hub's token":      hub.As(other.Admin.Mint(t, access{}, 3600)),
		"another hub's cookie":     hub.Anonymous().With("Cookie", renamed(other.SignIn(t, "admin"), hub.SignIn(t, "admin"))),
		"another token's claims":   hub.As(wider[0] + "." + wider[1] + scoped[strings.LastIndexByte(scoped, '.'):]),
		"a key in the URL":         inURL(hub.Key),
		"a user's token in a URL":  inURL(personal),
		"a peer off its own route": peer,
	} {
		t.Run(name, func(t *testing.T) {
			c.Do(t, `{ viewer { class } }`, nil).Unauthorized(t)
			c.Subscribe(t, feed{}).Response.Unauthorized(t)
		})
	}
	if response := hub.Admin.Do(t, `mutation { createScopedToken(access: {}, ttlSeconds: 86401) }`, nil); response.Code() == "" {
		t.Errorf("a token outlasts a day: %s", response)
	}
}

// renamed returns one client's session in a cookie that is named like another's.
func renamed(session, like *hubtest.Client) string {
	name, _, _ := strings.Cut(like.Header.Get("Cookie"), "=")
	_, value, _ := strings.Cut(session.Header.Get("Cookie"), "=")
	return name + "=" + value
}

func TestSecretsAreNeitherStoredNorLogged(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	_, session, _ := strings.Cut(hub.SignIn(t, "admin").Header.Get("Cookie"), "=")
	secrets := []string{hub.Key, hub.NewKey(t, "spare").Secret, hub.NewToken(t, "admin").Secret, hub.Admin.Mint(t, access{}, 60), session}
	for _, secret := range secrets {
		hub.As(secret).Do(t, `{ viewer { class } }`, nil)
		hubtest.Fetch(t, "GET", hub.URL+"/graphql?query={nonsense&token="+secret)
	}
	hub.Stop(t)

	written := hub.Stderr.String() + hub.Stdout.String()
	err := filepath.WalkDir(hub.Data, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == "admin.key" {
			return err
		}
		content, err := os.ReadFile(path)
		written += string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, secret := range secrets {
		if strings.Contains(written, secret) {
			t.Errorf("secret %d is in the log or the data folder", i)
		}
	}
}
