package e2e

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/notewire/notewire/e2e/hubtest"
)

var onlyLab = access{Kbs: []string{"lab"}}

func TestOnlyThoseWhoseAccessListsAKbReachIt(t *testing.T) {
	t.Parallel()
	p := newPair(t, everything)
	p.b.Admin.Put(t, "a.md", "remote words")
	p.a.SetPublicAccess(t, everything)
	ada, bob := p.a.NewUser(t, "ada", onlyLab), p.a.NewUser(t, "bob", access{Read: []string{"**"}, Kbs: []string{"other"}})
	reads := []string{
		`{ note(path: "a.md", kb: "lab") { content } }`,
		`{ similarNotes(path: "a.md", kb: "LAB") { score } }`,
		`{ search(query: "remote", kbs: ["lab"]) { hits { snippet } } }`,
		`{ changesSince(kb: "lab", from: BEGINNING) { changes { path } } }`,
		`{ changesSince(kb: "lab", from: BEGINNING, waitSeconds: 1) { changes { path } } }`,
	}
	before := p.tap.calls.Load()
	for c, code := range map[*hubtest.Client]string{
		bob:                                 "FORBIDDEN",
		p.a.As(ada.Mint(t, access{}, 3600)): "FORBIDDEN",
		p.a.Anonymous():                     "UNAUTHENTICATED",
	} {
		for _, read := range reads {
			c.Do(t, read, nil).Refused(t, code)
		}
		refusal(t, kbReader{c}.subscribe(t, feed{})).Refused(t, code)
		if listed := c.Do(t, `{ kbs { name } }`, nil); strings.Contains(listed.Body, "lab") {
			t.Errorf("the list shows the kb: %s", listed)
		}
	}
	ada.Do(t, addKb, vars{"name": "mine", "invite": p.invite.Invite}).Refused(t, "FORBIDDEN")
	ada.Do(t, `mutation { removeKb(name: "lab") }`, nil).Refused(t, "FORBIDDEN")
	if calls := p.tap.calls.Load() - before; calls != 0 {
		t.Errorf("those who were refused caused %d calls", calls)
	}
	for _, c := range []*hubtest.Client{ada, p.a.As(ada.Mint(t, onlyLab, 3600))} {
		for _, read := range reads {
			c.Do(t, read, nil).OK(t)
		}
	}
	if notes := p.a.Admin.Notes(t, nil); len(notes) != 0 {
		t.Errorf("the consumer stored %v", notes)
	}
}

func TestLosingAKbEndsStreamsAndPollsAtOnce(t *testing.T) {
	t.Parallel()
	p := newPair(t, everything)
	p.a.NewUser(t, "ada", onlyLab)
	// In this order, since the last two take the kb from everyone.
	for _, loss := range []struct {
		code  string
		cause func(token hubtest.Credential)
	}{
		{"UNAUTHENTICATED", func(token hubtest.Credential) { p.a.Revoke(t, token.ID) }},
		{"FORBIDDEN", func(hubtest.Credential) { p.a.SetUserAccess(t, "ada", everything) }},
		{"NOT_FOUND", func(hubtest.Credential) { p.a.Run(t, "kb", "rm", "lab") }},
		{"KB_REFUSED", func(hubtest.Credential) { p.b.Run(t, "peer", "revoke", "home") }},
	} {
		p.add(t, p.invite)
		p.a.SetUserAccess(t, "ada", onlyLab)
		token := p.a.NewToken(t, "ada")
		ada := kbReader{p.a.As(token.Secret)}
		stream := ada.listen(t, feed{Cursor: p.b.Admin.Head(t)})
		// A filter of its own shows at the tap when the poll has parked.
		p.awaitParked(t, 1)
		answer := ada.park(t, feed{Cursor: stream.LastID, Filter: vars{"includePatterns": []string{"*"}}})
		p.awaitParked(t, 2)
		loss.cause(token)
		p.b.Admin.Write(t, hubtest.Append("afterwards.md", "+"))
		wantEnd(t, stream, loss.code)
		if response := answer().Refused(t, loss.code); strings.Contains(response.Body, "afterwards") {
			t.Errorf("the poll got %s", response)
		}
	}
	// The kb's refusal is not this hub's.
	if response := p.lab.ask(t, feed{}).Refused(t, "KB_REFUSED", "revoked"); response.Status != http.StatusOK {
		t.Errorf("got %s", response)
	}
}

// holdAnswer has the kb answer the next call that mentions a text, and keeps the body from the hub until release.
func (tp *tap) holdAnswer(mention string) (answered <-chan struct{}, release func()) {
	var taken atomic.Bool
	held, released := make(chan struct{}), make(chan struct{})
	tp.set(func(w http.ResponseWriter, r *http.Request, body []byte, forward http.Handler) {
		if !bytes.Contains(body, []byte(mention)) || taken.Swap(true) {
			forward.ServeHTTP(w, r)
			return
		}
		answer := httptest.NewRecorder()
		forward.ServeHTTP(answer, r)
		_ = http.NewResponseController(w).Flush()
		close(held)
		select {
		case <-released:
			_, _ = answer.Body.WriteTo(w)
		case <-r.Context().Done():
		}
	})
	return held, sync.OnceFunc(func() { close(released) })
}

func TestAnAnswerOnItsWayServesNobodyWhoHasLostItOrAskedLater(t *testing.T) {
	t.Parallel()
	p := newPair(t, everything)
	p.b.Admin.Put(t, "a.md", "the text")
	read := func(c *hubtest.Client) func() (*hubtest.Response, error) {
		result := sync.OnceValues(func() (*hubtest.Response, error) { return c.Try(`{ note(path: "a.md", kb: "lab") { content } }`, nil) })
		go func() { _, _ = result() }()
		return result
	}
	answered, release := p.tap.holdAnswer("a.md")
	early := read(p.a.NewUser(t, "ada", onlyLab))
	<-answered
	p.a.SetUserAccess(t, "ada", access{})
	p.b.SetPeerAccess(t, "home", access{})
	late := read(p.a.Admin)
	hubtest.Eventually(t, "both wait for the kb", func() bool { return goroutinesIn(t, p.a, "federation.guarded[") == 2 })
	release()
	if response, err := early(); err != nil || response.Code() != "FORBIDDEN" || strings.Contains(response.Body, "the text") {
		t.Errorf("a user who lost the kb meanwhile got %s (%v)", response, err)
	}
	if response, err := late(); err != nil || hubtest.Value[*hubtest.Note](t, response) != nil {
		t.Errorf("a reader who asked after the revocation got %s (%v)", response, err)
	}
}

func TestStreamsOutliveARotation(t *testing.T) {
	t.Parallel()
	p := newPair(t, everything)
	old, stream := p.invite, p.lab.listen(t, feed{})
	p.awaitParked(t, 1)
	rotated := hubtest.Query[hubtest.Invite](t, p.b.Admin, `mutation { rotatePeer(name: "home") { url audience kid secret } }`, nil)
	p.b.Admin.Put(t, "before.md", "")
	stream.Until(t, "before.md").Want(t, "CREATE before.md")
	p.awaitParked(t, 1)

	// The trial of the new invite ends the parked poll, long before that invite is stored.
	answered, release := p.tap.holdAnswer("viewer")
	go func() {
		<-answered
		time.AfterFunc(time.Second, release)
	}()
	p.add(t, rotated)
	p.b.Admin.Put(t, "after.md", "")
	stream.Until(t, "after.md").Want(t, "CREATE after.md")
	p.a.Admin.Do(t, addKb, vars{"name": "lab", "invite": old.Invite}).Refused(t, "KB_REFUSED")
	p.lab.ask(t, feed{}).OK(t)
}

func TestANameGoesToAnotherHubOnlyAfterItsRemoval(t *testing.T) {
	t.Parallel()
	p, other := newPair(t, everything), hubtest.Start(t)
	p.b.Admin.Put(t, "first.md", "")
	other.Admin.Put(t, "second.md", "")
	var mirror hubtest.Mirror
	stream := p.lab.subscribe(t, mirror.Feed())
	streamUntil(t, stream, &mirror, map[string]string{"first.md": ""})
	invite := other.InvitePeer(t, "home", everything).Invite
	p.a.Admin.Do(t, addKb, vars{"name": "lab", "invite": invite}).Refused(t, "ALREADY_EXISTS")

	p.a.Admin.Do(t, `mutation($invite: String!) { removeKb(name: "lab") addKb(name: "lab", invite: $invite) { name } }`, vars{"invite": invite}).OK(t)
	p.b.Admin.Put(t, "afterwards.md", "")
	// The stream ends if it saw the gap, and else starts over. Either way the copy follows the name.
	if event := stream.Next(t); event.Code() == "NOT_FOUND" {
		stream = p.lab.subscribe(t, mirror.Feed())
	} else {
		mirror.Apply(event.Page(t))
	}
	if streamUntil(t, stream, &mirror, map[string]string{"second.md": ""}); strings.Contains(stream.Transcript(), "afterwards") {
		t.Errorf("the removed kb was still read:\n%s", stream.Transcript())
	}
	p.awaitParked(t, 0)
}

func TestAClockThatIsOffIsNamed(t *testing.T) {
	t.Parallel()
	p := newPair(t, everything)
	for _, off := range []time.Duration{-time.Minute, time.Minute} {
		signer := p.invite.Client(func(_ *jwt.Token, claims jwt.MapClaims) {
			now := time.Now().Add(off).Unix()
			claims["iat"], claims["exp"] = now, now+30
		})
		p.tap.set(func(w http.ResponseWriter, r *http.Request, body []byte, forward http.Handler) {
			r.Header.Set("Authorization", "Bearer "+signer.Sign(body))
			forward.ServeHTTP(w, r)
		})
		p.a.Admin.Do(t, addKb, vars{"name": "late", "invite": p.invite.Invite}).Refused(t, "KB_REFUSED", "clock")
		if listed := p.a.Run(t, "kb", "ls"); !strings.Contains(listed, "unreachable") || !strings.Contains(listed, "clock") {
			t.Errorf("the list says %s", listed)
		}
	}
}
