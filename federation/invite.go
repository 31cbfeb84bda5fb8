package federation

import (
	"encoding/base64"
	"encoding/json"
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
