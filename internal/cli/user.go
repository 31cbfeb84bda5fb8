package cli

import (
	"context"

	"github.com/notewire/notewire/internal/client"
)

func init() {
	register(command{name: "user", help: "Add users, and say what each may read and write.", group: groupAccess, grammar: &userCommand{}})
}

type userCommand struct {
	Add   userAdd   `cmd:"" aliases:"create" help:"Add a user."`
	Ls    userLs    `cmd:"" aliases:"list" help:"List the users."`
	Grant userGrant `cmd:"" help:"Replace a user's access."`
	Admin userAdmin `cmd:"" help:"Let a user do everything, or no longer."`
	Link  userLink  `cmd:"" help:"Print a link that signs a user in to the browser app, once."`
	Rm    userRm    `cmd:"" aliases:"remove" help:"Remove a user, with their tokens and sessions."`
	Output
	Connection
}

const userFields = "{ name admin access { " + client.AccessFields + " } }"

type user struct {
	Name   string        `json:"name"`
	Admin  bool          `json:"admin"`
	Access client.Access `json:"access"`
}

func (u user) columns() []string {
	if u.Admin {
		return []string{u.Name, "admin", "everything"}
	}
	return []string{u.Name, "user", describeAccess(u.Access)}
}

func (c *userCommand) list(ctx context.Context) ([]user, error) {
	return client.Call[[]user](ctx, c.Client(), "{ users "+userFields+" }", nil)
}

type userAdd struct {
	Name string `arg:"" help:"The user's name."`
	fullGrant
	Admin bool `help:"Let the user do everything."`
}

func (c *userAdd) Run(ctx context.Context, parent *userCommand) error {
	added, err := client.Call[user](ctx, parent.Client(),
		`mutation($name: String!, $access: AccessInput, $admin: Boolean!) { createUser(name: $name, access: $access, admin: $admin) `+userFields+` }`,
		client.Variables{"name": c.Name, "access": accessInput(c.access()), "admin": c.Admin})
	if err != nil {
		return err
	}
	if err := parent.Print(added, added.columns()...); err != nil {
		return err
	}
	tell("For a browser, run: notewire user link %s\nFor a program, run: notewire token create %[1]s", added.Name)
	return nil
}

type userLs struct{}

func (*userLs) Run(ctx context.Context, parent *userCommand) error {
	users, err := parent.list(ctx)
	if err != nil {
		return err
	}
	return printList(parent.Output, []string{"NAME", "ROLE", "ACCESS"}, users, user.columns)
}

type userGrant struct {
	Name string `arg:"" help:"The user's name."`
	fullGrant
	regrant
}

func (c *userGrant) Run(ctx context.Context, parent *userCommand) error {
	users, err := parent.list(ctx)
	if err != nil {
		return err
	}
	var before client.Access
	for _, u := range users {
		if sameName(u.Name, c.Name) {
			before = u.Access
		}
	}
	access, err := c.apply(before, c.access())
	if err != nil {
		return err
	}
	changed, err := client.Call[user](ctx, parent.Client(),
		`mutation($name: String!, $access: AccessInput!) { setUserAccess(name: $name, access: $access) `+userFields+` }`,
		client.Variables{"name": c.Name, "access": accessInput(access)})
	if err != nil {
		return err
	}
	c.tellLoss(before, changed.Access)
	if changed.Admin {
		tell("%s is an admin, and may do everything until you run: notewire user admin %[1]s --off", changed.Name)
	}
	return parent.Print(changed, changed.columns()...)
}

type userAdmin struct {
	Name string `arg:"" help:"The user's name."`
	Off  bool   `help:"Leave the user with only what was granted."`
}

func (c *userAdmin) Run(ctx context.Context, parent *userCommand) error {
	changed, err := client.Call[user](ctx, parent.Client(),
		`mutation($name: String!, $admin: Boolean!) { setUserAdmin(name: $name, admin: $admin) `+userFields+` }`,
		client.Variables{"name": c.Name, "admin": !c.Off})
	if err != nil {
		return err
	}
	return parent.Print(changed, changed.columns()...)
}

type userLink struct {
	Name string `arg:"" help:"The user's name."`
}

func (c *userLink) Run(ctx context.Context, parent *userCommand) error {
	link, err := client.Call[string](ctx, parent.Client(),
		`mutation($user: String!) { createSignInLink(user: $user) }`, client.Variables{"user": c.Name})
	if err != nil {
		return err
	}
	tell("This link signs %s in once, within a day.", c.Name)
	return parent.Print(map[string]string{"url": link}, link)
}

type userRm struct {
	Name string `arg:"" help:"The user's name."`
}

func (c *userRm) Run(ctx context.Context, parent *userCommand) error {
	if err := parent.remove(ctx, "user", c.Name, `mutation($name: String!) { removeUser(name: $name) }`); err != nil {
		return err
	}
	tell("Removed %s, with their tokens and sessions.", c.Name)
	return nil
}
