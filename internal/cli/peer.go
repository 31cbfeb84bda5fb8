package cli

import (
	"context"
	"time"

	"github.com/notewire/notewire/internal/client"
)

func init() {
	register(command{name: "peer", help: "Let other hubs read from this one.", group: groupPeers, grammar: &peerCommand{}})
}

type peerCommand struct {
	Invite  peerInvite  `cmd:"" aliases:"add" help:"Add a peer, and print the invite to hand to it."`
	Ls      peerLs      `cmd:"" aliases:"list" help:"List the peers."`
	Grant   peerGrant   `cmd:"" help:"Replace what a peer may read."`
	Preview peerPreview `cmd:"" help:"List exactly the notes that a peer can read."`
	Rotate  peerRotate  `cmd:"" help:"Give a peer a new secret, and print its new invite."`
	Revoke  peerRevoke  `cmd:"" aliases:"rm,remove" help:"Remove a peer at once."`
	Output
	Connection
}

const inviteFields = "{ invite url audience kid secret }"

type invite struct {
	Invite   string `json:"invite"`
	URL      string `json:"url"`
	Audience string `json:"audience"`
	Kid      string `json:"kid"`
	Secret   string `json:"secret"`
}

type peer struct {
	Name       string        `json:"name"`
	Access     client.Access `json:"access"`
	LastSeenAt time.Time     `json:"lastSeenAt,omitzero"`
}

func (c *peerCommand) list(ctx context.Context) ([]peer, error) {
	return client.Call[[]peer](ctx, c.Client(), "{ peers { name lastSeenAt access { "+client.AccessFields+" } } }", nil)
}

type peerInvite struct {
	Name string `arg:"" help:"A name for the other hub."`
	readGrant
}

func (c *peerInvite) Run(ctx context.Context, parent *peerCommand) error {
	made, err := client.Call[invite](ctx, parent.Client(),
		`mutation($name: String!, $access: AccessInput!) { invitePeer(name: $name, access: $access) `+inviteFields+` }`,
		client.Variables{"name": c.Name, "access": accessInput(c.access())})
	if err != nil {
		return err
	}
	tell("This invite is a secret, and is shown only once. It lets %s call %s.\n"+
		"Its access: %s. To see the notes, run: notewire peer preview %[1]s\n"+
		"On the other hub, run: notewire kb add NAME INVITE", c.Name, made.URL, describeAccess(c.access()))
	return parent.Print(made, made.Invite)
}

type peerLs struct{}

func (*peerLs) Run(ctx context.Context, parent *peerCommand) error {
	peers, err := parent.list(ctx)
	if err != nil {
		return err
	}
	return printList(parent.Output, []string{"NAME", "LAST SEEN", "ACCESS"}, peers, func(p peer) []string {
		return []string{p.Name, formatTime(p.LastSeenAt), describeAccess(p.Access)}
	})
}

type peerGrant struct {
	Name string `arg:"" help:"The peer's name."`
	readGrant
	regrant
}

func (c *peerGrant) Run(ctx context.Context, parent *peerCommand) error {
	peers, err := parent.list(ctx)
	if err != nil {
		return err
	}
	var before client.Access
	for _, p := range peers {
		if sameName(p.Name, c.Name) {
			before = p.Access
		}
	}
	access, err := c.apply(before, c.access())
	if err != nil {
		return err
	}
	access, err = client.Call[client.Access](ctx, parent.Client(),
		`mutation($name: String!, $access: AccessInput!) { setPeerAccess(name: $name, access: $access) { `+client.AccessFields+` } }`,
		client.Variables{"name": c.Name, "access": accessInput(access)})
	if err != nil {
		return err
	}
	c.tellLoss(before, access)
	return parent.Print(peer{Name: c.Name, Access: access}, c.Name, describeAccess(access))
}

type peerPreview struct {
	Name string `arg:"" help:"The peer's name."`
	Long bool   `short:"l" help:"Show the time, type and title too."`
}

func (c *peerPreview) Run(ctx context.Context, parent *peerCommand) error {
	query := `query($name: String!, $first: Int!, $after: String) {
		peerPreview(name: $name, first: $first, after: $after) { notes { ` + noteListFields(parent.Output, c.Long) + ` } endCursor hasMore } }`
	hub := parent.Client()
	count, err := printNotes(parent.Output, c.Long, 0, func(first int, after string) (client.NoteList, error) {
		variables := client.Variables{"name": c.Name, "first": first}
		if after != "" {
			variables["after"] = after
		}
		return client.Call[client.NoteList](ctx, hub, query, variables)
	})
	if err == nil {
		tell("Notes that %s can read: %d.", c.Name, count)
	}
	return err
}

type peerRotate struct {
	Name string `arg:"" help:"The peer's name."`
}

func (c *peerRotate) Run(ctx context.Context, parent *peerCommand) error {
	made, err := client.Call[invite](ctx, parent.Client(),
		`mutation($name: String!) { rotatePeer(name: $name) `+inviteFields+` }`, client.Variables{"name": c.Name})
	if err != nil {
		return err
	}
	tell("Hand this invite to %s. The old secret works until the new one is first used, for a day at most.", c.Name)
	return parent.Print(made, made.Invite)
}

type peerRevoke struct {
	Name string `arg:"" help:"The peer's name."`
}

func (c *peerRevoke) Run(ctx context.Context, parent *peerCommand) error {
	if err := parent.remove(ctx, "peer", c.Name, `mutation($name: String!) { revokePeer(name: $name) }`); err != nil {
		return err
	}
	tell("Revoked %s. It keeps whatever it has already read.", c.Name)
	return nil
}
