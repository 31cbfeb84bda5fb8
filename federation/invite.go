package federation

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strings"
	"unicode"

	"github.com/notewire/notewire/note"
)

const invitePrefix = "nwi_"

// Invite is all that a consumer needs to call a provider.
type Invite struct {
	URL      string `json:"url"`
	Audience string `json:"audience"`
	Kid      string `json:"kid"`
	Secret   string `json:"secret"`
}

// Invite returns the invite as one string that is safe in a shell.
func (i *Invite) Invite() string {
	encoded, _ := json.Marshal(i) // Strings always marshal.
	return invitePrefix + base64.RawURLEncoding.EncodeToString(encoded)
}

// ParseInvite reads what Invite wrote, also after mail has wrapped it.
func ParseInvite(text string) (*Invite, error) {
	const longestInvite = 8 << 10
	var invite Invite
	encoded, ok := strings.CutPrefix(strings.Join(strings.Fields(text), ""), invitePrefix)
	decoded, err := base64.RawURLEncoding.DecodeString(encoded)
	if !ok || err != nil || len(decoded) > longestInvite || json.Unmarshal(decoded, &invite) != nil ||
		invite.Audience == "" || invite.Kid == "" || invite.Secret == "" ||
		strings.ContainsFunc(invite.URL+invite.Audience+invite.Kid+invite.Secret, unicode.IsControl) {
		return nil, note.Errorf(note.BadInput, "that is not a whole invite; copy all of the %s… string that `notewire peer invite` printed", invitePrefix)
	}
	if u, err := url.Parse(invite.URL); err != nil || u.Hostname() == "" || u.User != nil || u.Scheme != "http" && u.Scheme != "https" {
		return nil, note.Errorf(note.BadInput, "the invite's address %.200q is not an HTTP or HTTPS URL; have its hub started with --public-url", invite.URL)
	}
	return &invite, nil
}

// exposed reports whether calls would cross a network unencrypted.
func (i *Invite) exposed() bool {
	u, err := url.Parse(i.URL)
	return err != nil || note.Exposed(u)
}
