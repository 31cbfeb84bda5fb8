package federation

import (
	"strings"
	"testing"

	"github.com/notewire/notewire/note"
)

func inviteTo(address string) *Invite {
	return &Invite{URL: address, Audience: "hub", Kid: "kid", Secret: "SECRETSECRET"}
}

func TestOnlyLoopbackMayUsePlainHTTP(t *testing.T) {
	for address, exposed := range map[string]bool{
		"https://hub.example/peer/graphql": false,
		"HTTPS://hub.example":              false,
		"http://127.0.0.1:8080":            false,
		"http://[::1]:8080":                false,
		"http://LocalHost:8080":            false,
		"http://hub.example":               true,
		"http://192.0.2.1":                 true,
		"http://0.0.0.0:8080":              true,
		"http://localhost.hub.example":     true,
		"http://127.0.0.1.hub.example":     true,
		"http://hub.example#@127.0.0.1":    true,
	} {
		invite, err := ParseInvite(inviteTo(address).Invite())
		if err != nil || invite.exposed() != exposed {
			t.Errorf("%s: want exposed to be %t (%v)", address, exposed, err)
		}
	}
	for _, address := range []string{"", "hub.example", "ftp://hub.example", "http://", "http://127.0.0.1@hub.example", "http://a\n"} {
		if _, err := ParseInvite(inviteTo(address).Invite()); note.CodeOf(err) != note.BadInput {
			t.Errorf("%q gave %v", address, err)
		}
	}
}

func FuzzParseInvite(f *testing.F) {
	whole := inviteTo("https://hub.example/peer/graphql").Invite()
	for _, seed := range []string{whole, " " + whole[:30] + "\r\n" + whole[30:], whole[:40], inviteTo("ftp://a").Invite(), "nwi_", "nwi_bnVsbA", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		invite, err := ParseInvite(text)
		if err != nil {
			if note.CodeOf(err) != note.BadInput || len(text) > 40 && strings.Contains(err.Error(), text) {
				t.Fatalf("%q gave %v", text, err)
			}
			return
		}
		again, err := ParseInvite(invite.Invite())
		if err != nil || *again != *invite || invite.Secret == "" || !strings.HasPrefix(strings.ToLower(invite.URL), "http") {
			t.Fatalf("%+v came back as %+v (%v)", invite, again, err)
		}
	})
}
