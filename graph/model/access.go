package model

import (
	"time"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/auth"
)

// Access and those who have it.
type (
	CredentialClass = acl.Class
	Access          = acl.Access
	AccessInput     = acl.Rules
	User            = auth.Principal
	Peer            = auth.Principal
	Credential      = auth.Issued
	NoteReader      = auth.NoteReader
	Kb              = federation.Kb
	KbStatus        = federation.Status
	PeerInvite      = federation.Invite
)

// Viewer is the caller.
type Viewer struct {
	Class     acl.Class
	Name      *string
	Access    *acl.Access
	ID, HubID string
}

// CredentialKind is the kind of a stored credential.
type CredentialKind string

// CredentialInfo is a stored credential without its secret.
type CredentialInfo struct {
	ID, Name  string
	Kind      CredentialKind
	CreatedAt time.Time
	ExpiresAt *time.Time
}
