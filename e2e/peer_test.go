package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestPeerTokenRules(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	hub.SetPublicAccess(t, access{Read: []string{"**"}})
	invite, other := hub.InvitePeer(t, "north", access{}), hub.InvitePeer(t, "south", access{})
	lasting := func(from, to int64) *hubtest.Client {
		return invite.Client(func(_ *jwt.Token, claims jwt.MapClaims) {
			now := time.Now().Unix()
			claims["iat"], claims["exp"] = now+from, now+to
		})
	}
	withClaim := func(name string, value any) *hubtest.Client {
		return invite.Client(func(_ *jwt.Token, claims jwt.MapClaims) { claims[name] = value })
	}
	withMethod := func(method jwt.SigningMethod) *hubtest.Client {
		return invite.Client(func(token *jwt.Token, _ jwt.MapClaims) { token.Method, token.Header["alg"] = method, method.Alg() })
	}
	unsigned := &hubtest.Client{Endpoint: invite.URL, Header: http.Header{}}
	refused := map[string]*hubtest.Client{
		"no token":             unsigned,
		"an API key":           unsigned.With("Authorization", "Bearer "+hub.Key),
		"an X-API-Key":         unsigned.With("X-API-Key", hub.Key),
		"a cookie":             unsigned.With("Cookie", hub.SignIn(t, "admin").Header.Get("Cookie")),
		"a scoped token":       unsigned.With("Authorization", "Bearer "+hub.Admin.Mint(t, access{}, 30)),
		"the bare secret":      unsigned.With("Authorization", "Bearer "+invite.Secret),
		"another body's token": unsigned.With("Authorization", "Bearer "+invite.Client().Sign([]byte("{}"))),
		"another peer's kid":   invite.Client(func(token *jwt.Token, _ jwt.MapClaims) { token.Header["kid"] = other.Kid }),
		"no kid":               invite.Client(func(token *jwt.Token, _ jwt.MapClaims) { delete(token.Header, "kid") }),
		"a kid that is a list": invite.Client(func(token *jwt.Token, _ jwt.MapClaims) { token.Header["kid"] = []int{1} }),
		"another audience":     withClaim("aud", "another-hub"),
		"HS512":                withMethod(jwt.SigningMethodHS512),
		"no signature":         withMethod(jwt.SigningMethodNone),
		"expired":              lasting(-37, -7),
		"from the future":      lasting(600, 630),
		"31 seconds long":      lasting(0, 31),
	}
	for _, claim := range []string{"aud", "iat", "exp", "bh"} {
		refused["no "+claim] = invite.Client(func(_ *jwt.Token, claims jwt.MapClaims) { delete(claims, claim) })
	}
	for name, c := range refused {
		t.Run(name, func(t *testing.T) { c.Do(t, `{ viewer { name } }`, nil).Unauthorized(t) })
	}
	lasting(0, 30).Do(t, `{ viewer { name } }`, nil).OK(t)
	lasting(4, 34).Do(t, `{ viewer { name } }`, nil).OK(t)
}

func TestPeerSchemaIsAnAllowlist(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	hub.Admin.Put(t, "a.md", "text")
	peer := hub.InvitePeer(t, "north", access{Read: []string{"**"}}).Client()
	for _, operation := range []string{
		`mutation { updateNotes(edits: [{hide: {path: "a.md"}}]) { cursor } }`,
		`subscription { noteChanges { nextCursor } }`,
		`{ notes { totalCount } }`,
		`{ users { name } }`,
		`{ note(path: "a.md") { actor } }`,
		`{ note(path: "a.md") { ...f } } fragment f on Note { title: actor }`,
		`{ note(path: "a.md") { versions { id } } }`,
		`{ note(path: "a.md", kb: "south") { path } }`,
		`{ changesSince(from: BEGINNING) { changes { actor } } }`,
		`{ changesSince(consumer: "me") { nextCursor } }`,
		`{ viewer { access { kbs } } }`,
	} {
		// A document that passed on the main endpoint must not pass here from a cache.
		if strings.HasPrefix(operation, "{") {
			hub.Admin.Do(t, operation, nil)
		}
		if response := peer.Do(t, operation, nil); response.Code() == "" || response.Data != nil {
			t.Errorf("%s: %s", operation, response)
		}
	}
	if stream := peer.Subscribe(t, feed{}); len(refusal(t, stream).Errors) == 0 {
		t.Errorf("a peer opened a stream: %s", stream.Response)
	}
	if response := peer.ByGET().Do(t, `{ viewer { name } }`, nil); response.Status == http.StatusOK {
		t.Errorf("a GET, whose query no token covers: %s", response)
	}

	schema := peer.Do(t, `{ __schema { mutationType { name } subscriptionType { name } types { name fields { name args { name } } } }
		__type(name: "User") { name } }`, nil).OK(t).Body
	for _, name := range []string{"Mutation", "Subscription", "User", "PeerInvite", "actor", "versions", "kb", "kbs", "consumer", "notes"} {
		if strings.Contains(schema, `"`+name+`"`) {
			t.Errorf("introspection shows %s", name)
		}
	}
	if !strings.Contains(schema, `"changesSince"`) {
		t.Errorf("introspection lacks the feed: %s", schema)
	}
}

func TestPeerPagesExactlyWhatItsPreviewLists(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	hub.Admin.Write(t, slices.Concat(numbered("en", 0, 30), numbered("ja", 0, 30), numbered("jam", 0, 3))...)
	hub.Admin.Put(t, "en/shared.md", hubtest.InSubgraph("partners", ""))
	grant := access{Subgraphs: []string{"partners"}, Read: []string{"ja/**"}}
	peer := hub.InvitePeer(t, "north", grant).Client()

	var mirror hubtest.Mirror
	mirror.CatchUp(t, peer, 7)
	hubtest.SameNotes(t, mirror.Notes, hub.Admin.Notes(t, vars{"includePatterns": []string{"ja/*", "en/shared.md"}}))
	var previewed []string
	for line := range strings.Lines(hub.Run(t, "peer", "preview", "north")) {
		previewed = append(previewed, strings.Fields(line)[0])
	}
	if want := slices.Sorted(maps.Keys(mirror.Notes)); !slices.Equal(previewed, want) || len(want) != 31 {
		t.Errorf("the preview lists %q, and the peer holds %q", previewed, want)
	}
	viewer := hubtest.Query[struct{ Access access }](t, peer, `{ viewer { access { subgraphs read } } }`, nil)
	if fmt.Sprint(viewer.Access) != fmt.Sprint(grant) {
		t.Errorf("the peer sees its grant as %+v", viewer.Access)
	}
	hub.Admin.Do(t, `mutation { setPeerAccess(name: "north", access: {write: ["**"]}) { all } }`, nil).Refused(t, "BAD_INPUT")
}

func TestAPeersPollOutlastsItsTokenButNotItsRevocation(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	invite := hub.InvitePeer(t, "north", access{Read: []string{"**"}})
	cursor := hub.Admin.Head(t)
	// With its skew, this token has under two seconds left. On a busy machine it may arrive too late.
	dying := invite.Client(func(_ *jwt.Token, claims jwt.MapClaims) {
		now := time.Now().Unix()
		claims["iat"], claims["exp"] = now-33, now-3
	})
	hubtest.Eventually(t, "a poll outlasts its token", func() bool { return dying.Ask(t, feed{Cursor: cursor, Wait: 3}).Code() == "" })

	answer := invite.Client().Park(t, feed{Cursor: cursor})
	hub.Admin.Do(t, `mutation { revokePeer(name: "north") }`, nil).OK(t)
	hub.Admin.Put(t, "afterwards.md", "")
	if response := answer().Refused(t, "UNAUTHENTICATED"); strings.Contains(response.Body, "afterwards") {
		t.Errorf("the poll got %s", response)
	}
	hub.InvitePeer(t, "north", access{Read: []string{"**"}})
	invite.Client().Ask(t, feed{}).Unauthorized(t)
}

func TestAPeersOldSecretWorksUntilTheNewOneIsUsed(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	old := hub.InvitePeer(t, "north", access{}).Client()
	rotated := hubtest.Query[hubtest.Invite](t, hub.Admin, `mutation { rotatePeer(name: "north") { url audience kid secret } }`, nil).Client()
	old.Head(t)
	rotated.Head(t)
	hubtest.Eventually(t, "the old secret is refused", func() bool { return old.Ask(t, feed{}).Status == http.StatusUnauthorized })
	hub.Restart(t)
	old.Ask(t, feed{}).Unauthorized(t)
	rotated.Head(t)
}
