package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestAnEndedCredentialGetsNothingMore(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	// A reader that fell back to anonymous would go on receiving.
	everything := access{Read: []string{"**"}}
	hub.SetPublicAccess(t, everything)

	for name, issue := range map[string]func(t *testing.T) (c *hubtest.Client, end func()){
		"revoked key": func(t *testing.T) (*hubtest.Client, func()) {
			key := hub.NewKey(t, "spare")
			return hub.As(key.Secret), func() { hub.Revoke(t, key.ID) }
		},
		"revoked personal token": func(t *testing.T) (*hubtest.Client, func()) {
			token := hub.NewToken(t, "admin")
			return hub.As(token.Secret), func() { hub.Revoke(t, token.ID) }
		},
		"removed user": func(t *testing.T) (*hubtest.Client, func()) {
			return hub.NewUser(t, "ada", everything), func() {
				hub.Admin.Do(t, `mutation { removeUser(name: "ada") }`, nil).OK(t)
				hub.NewUser(t, "ada", everything) // A namesake inherits nothing.
			}
		},
		"session that signed out": func(t *testing.T) (*hubtest.Client, func()) {
			session := hub.SignIn(t, "admin")
			return session, func() {
				hubtest.Fetch(t, http.MethodPost, hub.URL+"/signout", "Cookie", session.Header.Get("Cookie"), "Origin", hub.URL)
			}
		},
		"scoped token of a revoked minter": func(t *testing.T) (*hubtest.Client, func()) {
			key := hub.NewKey(t, "minter")
			return hub.As(hub.As(key.Secret).Mint(t, everything, 3600)), func() { hub.Revoke(t, key.ID) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			c, end := issue(t)
			cursor := c.Head(t)
			stream, poll := c.Listen(t, feed{}), c.Park(t, feed{Cursor: cursor})
			end()
			hub.Admin.Write(t, hubtest.Append("afterwards.md", "x"))
			wantCutOff(t, c, stream, poll)
		})
	}
}

func TestExpiryEndsAnIdleStreamAndPoll(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	hub.SetPublicAccess(t, access{Read: []string{"**"}})
	cursor := hub.Admin.Head(t)
	// On a busy machine a short-lived token can expire before it is used.
	for ttl := 2; ; ttl *= 2 {
		c := hub.As(hub.Admin.Mint(t, access{}, ttl))
		poll, stream := c.Park(t, feed{Cursor: cursor}), c.Subscribe(t, feed{})
		if stream.Response.Status == http.StatusOK {
			wantCutOff(t, c, stream, poll)
			return
		}
	}
}

func wantCutOff(t *testing.T, c *hubtest.Client, stream *hubtest.Stream, poll func() *hubtest.Response) {
	t.Helper()
	told := false
	for _, event := range stream.Rest(t) {
		told = told || event.Name == "next" && event.Code() == "UNAUTHENTICATED" && event.ID == ""
	}
	if !told || strings.Contains(stream.Transcript(), "afterwards") {
		t.Errorf("want UNAUTHENTICATED with no id, and no change, got:\n%s", stream.Transcript())
	}
	if answer := poll().Refused(t, "UNAUTHENTICATED"); strings.Contains(answer.Body, "afterwards") {
		t.Errorf("the poll got %s", answer)
	}
	c.Ask(t, feed{}).Unauthorized(t)
	c.With("Last-Event-ID", stream.LastID).Subscribe(t, feed{}).Response.Unauthorized(t)
}

func TestNarrowedAccessHoldsAtOnceOnOpenStreams(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	wide, narrow := access{Read: []string{"**"}}, access{Read: []string{"open/**"}}
	ada, bob := hub.NewUser(t, "ada", wide), hub.NewUser(t, "bob", narrow)
	setAdmin := func(admin bool) {
		hub.Admin.Do(t, `mutation($admin: Boolean!) { setUserAdmin(name: "bob", admin: $admin) { name } }`, vars{"admin": admin}).OK(t)
	}
	setAdmin(true)
	hub.SetPublicAccess(t, wide)
	streams := map[string]*hubtest.Stream{
		"user":         ada.Listen(t, feed{}),
		"scoped token": hub.As(ada.Mint(t, wide, 3600)).Listen(t, feed{}),
		"admin":        bob.Listen(t, feed{}),
		"anonymous":    hub.Anonymous().Listen(t, feed{}),
	}
	hub.SetUserAccess(t, "ada", narrow)
	setAdmin(false)
	hub.SetPublicAccess(t, narrow)
	hub.Admin.Write(t, hubtest.Upsert("private.md", "x"), hubtest.Upsert("open/a.md", "x"))

	for name, stream := range streams {
		changes := stream.Until(t, "open/a.md")
		if changes.String() != "CREATE open/a.md" || !strings.Contains(stream.Transcript(), `"reset":true`) {
			t.Errorf("%s: want a reset and only the open note, got:\n%s", name, stream.Transcript())
		}
	}
	bob.Do(t, `{ users { name } }`, nil).Refused(t, "FORBIDDEN")
}
