package cli

import (
	"context"

	"github.com/notewire/notewire/internal/client"
)

func init() {
	register(command{name: "public", help: "Say what everyone may read, without signing in.", group: groupAccess, grammar: &publicCommand{}})
}

type publicCommand struct {
	Show publicShow `cmd:"" default:"1" help:"Show what is public."`
	Set  publicSet  `cmd:"" help:"Replace what is public."`
	Output
	Connection
}

func (c *publicCommand) access(ctx context.Context) (client.Access, error) {
	return client.Call[client.Access](ctx, c.Client(), "{ publicAccess { "+client.AccessFields+" } }", nil)
}

type publicShow struct{}

func (*publicShow) Run(ctx context.Context, parent *publicCommand) error {
	access, err := parent.access(ctx)
	if err != nil {
		return err
	}
	return parent.Print(access, describeAccess(access))
}

type publicSet struct {
	readGrant
	regrant
}

func (c *publicSet) Run(ctx context.Context, parent *publicCommand) error {
	before, err := parent.access(ctx)
	if err != nil {
		return err
	}
	access, err := c.apply(before, c.access())
	if err != nil {
		return err
	}
	access, err = client.Call[client.Access](ctx, parent.Client(),
		`mutation($access: AccessInput!) { setPublicAccess(access: $access) { `+client.AccessFields+` } }`,
		client.Variables{"access": accessInput(access)})
	if err != nil {
		return err
	}
	c.tellLoss(before, access)
	return parent.Print(access, describeAccess(access))
}
