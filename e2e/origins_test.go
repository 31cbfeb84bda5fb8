package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestOtherOriginsAreRefusedUntilListed(t *testing.T) {
	t.Parallel()
	const listed = "https://app.example"
	hub := hubtest.Start(t, "--allow-origin", listed)
	hub.SetPublicAccess(t, access{Read: []string{"**"}})
	session := hub.SignIn(t, "admin")
	from := func(c *hubtest.Client, origin string) *hubtest.Client {
		return c.With("Origin", origin).With("Sec-Fetch-Site", "cross-site")
	}
	for _, origin := range []string{"https://other.example", listed + ".other.example", "http://app.example", "http://127.0.0.1:1", "null"} {
		for _, c := range []*hubtest.Client{from(session, origin), from(hub.Admin, origin), from(hub.Anonymous(), origin)} {
			for _, response := range []*hubtest.Response{c.Edit(t, hubtest.Upsert("a.md", "")), c.ByGET().Ask(t, feed{}), c.ByGET().Subscribe(t, feed{}).Response} {
				response.Refused(t, "FORBIDDEN", "--allow-origin")
				if response.Status != http.StatusForbidden || response.Header.Get("Access-Control-Allow-Credentials") != "" {
					t.Errorf("%s: %s with %v", origin, response, response.Header)
				}
			}
		}
	}
	if hub.Admin.Note(t, "a.md") != nil {
		t.Fatal("another origin wrote a note")
	}
	session.With("Origin", hub.URL).Put(t, "a.md", "")

	preflight := hubtest.Fetch(t, http.MethodOptions, hub.URL+"/graphql", "Origin", listed,
		"Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization,content-type,last-event-id")
	allowed := strings.ToLower(preflight.Header.Get("Access-Control-Allow-Headers"))
	if preflight.Status >= 300 || !strings.Contains(allowed, "authorization") || !strings.Contains(allowed, "last-event-id") {
		t.Errorf("the preflight: %s with %v", preflight, preflight.Header)
	}
	app := from(hub.Admin, listed)
	// The app must also be able to read why it was refused.
	for _, response := range []*hubtest.Response{preflight, app.Ask(t, feed{}).OK(t), app.Listen(t, feed{}).Response, from(hub.As("nonsense"), listed).Ask(t, feed{})} {
		if got := response.Header.Get("Access-Control-Allow-Origin"); got != listed {
			t.Errorf("%s allows the origin %q", response, got)
		}
	}
}

func TestACookieIsUselessToOtherSites(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	session := hub.SignIn(t, "admin")
	// A form can post text that reads as JSON, and an image or a link sends no Origin.
	if response := session.With("Content-Type", "text/plain").Edit(t, hubtest.Upsert("a.md", "")); response.Status < 400 {
		t.Errorf("a form's post: %s", response)
	}
	for _, site := range []string{"cross-site", "same-site"} {
		if response := session.With("Sec-Fetch-Site", site).ByGET().Do(t, `{ users { name } }`, nil); response.Code() == "" {
			t.Errorf("a %s GET: %s", site, response)
		}
	}
	cookie := session.Header.Get("Cookie")
	hubtest.Fetch(t, http.MethodGet, hub.URL+"/signout", "Cookie", cookie)
	hubtest.Fetch(t, http.MethodPost, hub.URL+"/signout", "Cookie", cookie, "Origin", "https://other.example", "Sec-Fetch-Site", "cross-site")
	hubtest.SameNotes(t, session.Notes(t, nil), nil)
}

func TestASignInLinkWorksOnce(t *testing.T) {
	t.Parallel()
	for _, public := range []string{"", "https://notes.example"} {
		hub := hubtest.Start(t, "--public-url="+public)
		link := hub.SignInLink(t, "admin")
		if public != "" {
			path, ok := strings.CutPrefix(link, public)
			if !ok {
				t.Fatalf("the link %s is not under the public URL", link)
			}
			link = hub.URL + path
		}
		answers := together(t, 4, func(int) (*hubtest.Response, error) { return hubtest.TryFetch(http.MethodGet, link) })
		sessions := 0
		for _, answer := range answers {
			cookie, err := http.ParseSetCookie(answer.Header.Get("Set-Cookie"))
			if err != nil {
				continue
			}
			sessions++
			guarded := cookie.SameSite == http.SameSiteLaxMode || cookie.SameSite == http.SameSiteStrictMode
			if !cookie.HttpOnly || !guarded || cookie.Secure != (public != "") || answer.Header.Get("Location") != "/" {
				t.Errorf("signing in answers %v", answer.Header)
			}
		}
		if sessions != 1 {
			t.Errorf("one link gave %d sessions", sessions)
		}
	}
}
