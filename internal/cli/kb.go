package cli

import (
	"context"
	"os"

	"github.com/notewire/notewire/internal/client"
)

func init() {
	register(command{name: "kb", help: "Read from other hubs, each a remote knowledge base.", group: groupPeers, grammar: &kbCommand{}})
}

type kbCommand struct {
	Add    kbAdd    `cmd:"" help:"Try another hub's invite, and keep it under a name. A newer invite from the same hub replaces the old."`
	Ls     kbLs     `cmd:"" aliases:"list" help:"List the kbs, and call each to see whether it is reachable."`
	Remove kbRemove `cmd:"" aliases:"rm" help:"Remove a kb, and end its streams."`
	Output
	Connection
}

const kbFields = "{ name url status { reachable message access { " + client.AccessFields + " } } }"

type knowledgeBase struct {
	Name   string `json:"name"`
	URL    string `json:"url"`
	Status struct {
		Reachable bool           `json:"reachable"`
		Message   string         `json:"message,omitempty"`
		Access    *client.Access `json:"access,omitempty"`
	} `json:"status"`
}

// columns ends in the grant, or else in why the kb cannot be read.
func (kb knowledgeBase) columns() []string {
	if kb.Status.Access == nil {
		return []string{kb.Name, kb.URL, "unreachable", kb.Status.Message}
	}
	return []string{kb.Name, kb.URL, "reachable", describeAccess(*kb.Status.Access)}
}

type kbAdd struct {
	Name      string `arg:"" help:"A name for the other hub."`
	Invite    string `arg:"" default:"-" help:"What 'peer invite' printed there. Without it, standard input, which keeps it out of your shell's history."`
	AllowHTTP bool   `name:"allow-http" help:"Allow plain HTTP beyond this machine, where anyone on the path can read and forge notes."`
}

func (c *kbAdd) Run(ctx context.Context, parent *kbCommand) (err error) {
	if c.Invite == "-" {
		if c.Invite, err = readText(ctx, "-"); err != nil {
			return err
		}
	}
	kb, err := client.Call[knowledgeBase](ctx, parent.Client(),
		`mutation($name: String!, $invite: String!, $allowHttp: Boolean!) { addKb(name: $name, invite: $invite, allowHttp: $allowHttp) `+kbFields+` }`,
		client.Variables{"name": c.Name, "invite": c.Invite, "allowHttp": c.AllowHTTP})
	if err != nil {
		return err
	}
	if granted := kb.Status.Access; granted != nil && allowsNothing(*granted) {
		tell("Added %s, but it grants this hub nothing, so there is no note to read. Its admin can change that with: notewire peer grant", kb.Name)
	} else {
		tell("Added %s. To follow it, run: notewire wait --kb %[1]s\nAdmins and API keys can read it now. For a user, run: notewire user grant USER --add --kb %[1]s", kb.Name)
	}
	return parent.Print(kb, kb.columns()...)
}

type kbLs struct{}

func (*kbLs) Run(ctx context.Context, parent *kbCommand) error {
	kbs, err := client.Call[[]knowledgeBase](ctx, parent.Client(), "{ kbs "+kbFields+" }", nil)
	if err != nil {
		return err
	}
	if len(kbs) == 0 && isTerminal(os.Stderr) {
		tell("There is no kb that you can read. An admin adds one with: notewire kb add NAME INVITE")
	}
	return printList(parent.Output, []string{"NAME", "URL", "STATUS", "GRANT OR CAUSE"}, kbs, knowledgeBase.columns)
}

type kbRemove struct {
	Name string `arg:"" help:"The kb's name."`
}

func (c *kbRemove) Run(ctx context.Context, parent *kbCommand) error {
	if err := parent.remove(ctx, "kb", c.Name, `mutation($name: String!) { removeKb(name: $name) }`); err != nil {
		return err
	}
	tell("Removed %s. Its invite still works until that hub's admin revokes it.", c.Name)
	return nil
}
