package hubtest

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// Access is an AccessInput.
type Access struct {
	Subgraphs []string `json:"subgraphs,omitempty"`
	Read      []string `json:"read,omitempty"`
	Write     []string `json:"write,omitempty"`
	Kbs       []string `json:"kbs,omitempty"`
}

// Credential is a key or a personal token.
type Credential struct{ ID, Secret string }

// NewKey makes an API key.
func (h *Hub) NewKey(t testing.TB, name string) Credential {
	t.Helper()
	return Query[Credential](t, h.Admin, `mutation($name: String!) { createApiKey(name: $name) { id secret } }`, Vars{"name": name})
}

// NewUser adds a user, and returns a client with a personal token of theirs.
func (h *Hub) NewUser(t testing.TB, name string, access Access) *Client {
	t.Helper()
	h.Admin.Do(t, `mutation($name: String!, $access: AccessInput) { createUser(name: $name, access: $access) { name } }`,
		Vars{"name": name, "access": access}).OK(t)
	return h.As(h.NewToken(t, name).Secret)
}

// NewToken makes a personal token.
func (h *Hub) NewToken(t testing.TB, user string) Credential {
	t.Helper()
	return Query[Credential](t, h.Admin, `mutation($user: String!) { createPersonalToken(user: $user) { id secret } }`, Vars{"user": user})
}

// Mint makes a scoped token.
func (c *Client) Mint(t testing.TB, access Access, ttlSeconds int) string {
	t.Helper()
	return Query[string](t, c, `mutation($access: AccessInput!, $ttl: Int!) { createScopedToken(access: $access, ttlSeconds: $ttl) }`,
		Vars{"access": access, "ttl": ttlSeconds})
}

// SignInLink makes a user's one-time link.
func (h *Hub) SignInLink(t testing.TB, user string) string {
	t.Helper()
	return Query[string](t, h.Admin, `mutation($user: String!) { createSignInLink(user: $user) }`, Vars{"user": user})
}

// SignIn returns a client with a new session's cookie, as on the hub's own page.
func (h *Hub) SignIn(t testing.TB, user string) *Client {
	t.Helper()
	response := Fetch(t, http.MethodGet, h.SignInLink(t, user))
	cookie, err := http.ParseSetCookie(response.Header.Get("Set-Cookie"))
	if err != nil {
		t.Fatalf("no cookie (%v) in %s", err, response)
	}
	return h.Anonymous().With("Cookie", cookie.Name+"="+cookie.Value).With("Sec-Fetch-Site", "same-origin")
}

// Revoke ends a key, token or session.
func (h *Hub) Revoke(t testing.TB, id string) {
	t.Helper()
	if !Query[bool](t, h.Admin, `mutation($id: ID!) { revokeCredential(id: $id) }`, Vars{"id": id}) {
		t.Fatalf("there is no credential %q", id)
	}
}

// SetUserAccess replaces a user's access.
func (h *Hub) SetUserAccess(t testing.TB, name string, access Access) {
	t.Helper()
	h.Admin.Do(t, `mutation($name: String!, $access: AccessInput!) { setUserAccess(name: $name, access: $access) { name } }`,
		Vars{"name": name, "access": access}).OK(t)
}

// SetPublicAccess replaces what everyone may read.
func (h *Hub) SetPublicAccess(t testing.TB, access Access) {
	t.Helper()
	h.Admin.Do(t, `mutation($access: AccessInput!) { setPublicAccess(access: $access) { all } }`, Vars{"access": access}).OK(t)
}

// SetPeerAccess replaces a peer's grant.
func (h *Hub) SetPeerAccess(t testing.TB, name string, access Access) {
	t.Helper()
	h.Admin.Do(t, `mutation($name: String!, $access: AccessInput!) { setPeerAccess(name: $name, access: $access) { all } }`,
		Vars{"name": name, "access": access}).OK(t)
}

// Invite is what a peer needs to call a hub.
type Invite struct{ Invite, URL, Audience, Kid, Secret string }

// InvitePeer adds a peer.
func (h *Hub) InvitePeer(t testing.TB, name string, access Access) Invite {
	t.Helper()
	return Query[Invite](t, h.Admin, `mutation($name: String!, $access: AccessInput!) {
		invitePeer(name: $name, access: $access) { invite url audience kid secret } }`, Vars{"name": name, "access": access})
}

// Client returns a client of the peer endpoint. Each of the changes may alter
// a request's valid token before it is signed.
func (i Invite) Client(changes ...func(token *jwt.Token, claims jwt.MapClaims)) *Client {
	return &Client{Endpoint: i.URL, Header: http.Header{}, Sign: func(body []byte) string {
		sum, now := sha256.Sum256(body), time.Now().Unix()
		claims := jwt.MapClaims{"aud": i.Audience, "iat": now, "exp": now + 30, "bh": base64.RawURLEncoding.EncodeToString(sum[:])}
		token := jwt.NewWithClaims(jwt.SigningMethodHS256, claims)
		token.Header["kid"] = i.Kid
		for _, change := range changes {
			change(token, claims)
		}
		if token.Method == jwt.SigningMethodNone {
			return must(token.SigningString()) + "."
		}
		return must(token.SignedString([]byte(i.Secret)))
	}}
}
