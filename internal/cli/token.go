package cli

import (
	"context"
	"time"

	"github.com/notewire/notewire/internal/client"
)

func init() {
	register(command{name: "token", help: "Make and revoke tokens, which act as a user or within a scope.", group: groupAccess, grammar: &tokenCommand{}})
}

type tokenCommand struct {
	Create tokenCreate `cmd:"" aliases:"personal,add" help:"Print a new personal token, which acts as a user until it is revoked."`
	Scoped tokenScoped `cmd:"" help:"Print a short-lived token that allows a part of what you may do."`
	Ls     tokenLs     `cmd:"" aliases:"list" help:"List the personal tokens and sessions, without their secrets."`
	Revoke tokenRevoke `cmd:"" aliases:"rm,remove" help:"End a personal token or session at once."`
	credentials
}

type tokenCreate struct {
	User string `arg:"" help:"The user's name."`
}

func (c *tokenCreate) Run(ctx context.Context, parent *tokenCommand) error {
	return parent.create(ctx, "token", `mutation($user: String!) { createPersonalToken(user: $user) { id secret } }`, client.Variables{"user": c.User})
}

type tokenScoped struct {
	fullGrant
	TTL time.Duration `default:"1h" help:"How long the token lives, at most 24h."`
}

func (c *tokenScoped) Run(ctx context.Context, parent *tokenCommand) error {
	if allowsNothing(c.access()) {
		return usagef("say what the token allows, such as --read 'docs/**'")
	}
	token, err := client.Call[string](ctx, parent.Client(),
		`mutation($access: AccessInput!, $ttl: Int!) { createScopedToken(access: $access, ttlSeconds: $ttl) }`,
		client.Variables{"access": accessInput(c.access()), "ttl": int(c.TTL / time.Second)})
	if err != nil {
		return err
	}
	tell("This token ends at %s, or with the credential that made it.", formatTime(time.Now().Add(c.TTL)))
	return parent.Print(map[string]string{"secret": token}, token)
}

type tokenLs struct{}

func (*tokenLs) Run(ctx context.Context, parent *tokenCommand) error {
	return parent.list(ctx, "PERSONAL_TOKEN", "SESSION")
}

type tokenRevoke struct {
	ID string `arg:"" help:"The id that 'token ls' shows."`
}

func (c *tokenRevoke) Run(ctx context.Context, parent *tokenCommand) error {
	return parent.revoke(ctx, "token", c.ID)
}
