package cli

import (
	"context"

	"github.com/notewire/notewire/internal/client"
)

func init() {
	register(command{name: "key", help: "Make and revoke API keys, which may do everything.", group: groupAccess, grammar: &keyCommand{}})
}

type keyCommand struct {
	Create keyCreate `cmd:"" aliases:"add" help:"Print a new API key."`
	Ls     keyLs     `cmd:"" aliases:"list" help:"List the keys, without their secrets."`
	Revoke keyRevoke `cmd:"" aliases:"rm,remove" help:"End a key at once."`
	credentials
}

type keyCreate struct {
	Name string `arg:"" help:"What the key is for."`
}

func (c *keyCreate) Run(ctx context.Context, parent *keyCommand) error {
	return parent.create(ctx, "key", `mutation($name: String!) { createApiKey(name: $name) { id secret } }`, client.Variables{"name": c.Name})
}

type keyLs struct{}

func (*keyLs) Run(ctx context.Context, parent *keyCommand) error { return parent.list(ctx, "API_KEY") }

type keyRevoke struct {
	ID string `arg:"" help:"The id that 'key ls' shows."`
}

func (c *keyRevoke) Run(ctx context.Context, parent *keyCommand) error {
	return parent.revoke(ctx, "key", c.ID)
}
