package cli

import (
	"context"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

func init() {
	register(command{name: "webhook", help: "Register the receivers that watches may call.", group: groupFollow, grammar: &webhookCommand{}})
}

type webhookCommand struct {
	Add  webhookAdd  `cmd:"" aliases:"create" help:"Register a receiver, and print the secret that calls to it are signed with."`
	Ls   webhookLs   `cmd:"" aliases:"list" help:"List the webhooks."`
	Test webhookTest `cmd:"" help:"Send a signed test message."`
	Rm   webhookRm   `cmd:"" aliases:"remove" help:"Remove a webhook, and suspend the watches that call it."`
	Output
	Connection
}

type webhookAdd struct {
	Name    string `arg:"" help:"What watches call it."`
	Address string `arg:"" help:"Its URL: HTTPS, or HTTP on loopback."`
}

func (c *webhookAdd) Run(ctx context.Context, parent *webhookCommand) error {
	created, err := client.Call[struct {
		ID     string `json:"id"`
		Secret string `json:"secret"`
	}](ctx, parent.Client(), `mutation($name: String!, $url: String!) { createWebhook(name: $name, url: $url) { id secret } }`,
		client.Variables{"name": c.Name, "url": c.Address})
	if err != nil {
		return err
	}
	tell("This secret is shown only once. The receiver checks signatures with it.\nTo try the webhook, run: notewire webhook test %s", c.Name)
	return parent.Print(created, created.Secret)
}

type webhookLs struct{}

func (*webhookLs) Run(ctx context.Context, parent *webhookCommand) error {
	type webhook struct {
		Name      string    `json:"name"`
		URL       string    `json:"url,omitempty"`
		CreatedAt time.Time `json:"createdAt"`
	}
	hooks, err := client.Call[[]webhook](ctx, parent.Client(), `{ webhooks { name url createdAt } }`, nil)
	if err != nil {
		return err
	}
	return printList(parent.Output, []string{"NAME", "CREATED", "URL"}, hooks, func(hook webhook) []string {
		return []string{hook.Name, formatTime(hook.CreatedAt), hook.URL}
	})
}

type webhookTest struct {
	Name string `arg:"" help:"The webhook's name."`
}

func (c *webhookTest) Run(ctx context.Context, parent *webhookCommand) error {
	outcome, err := client.Call[struct {
		Delivered bool   `json:"delivered"`
		Reason    string `json:"reason,omitempty"`
	}](ctx, parent.Client(), `mutation($name: String!) { testWebhook(name: $name) { delivered reason } }`, client.Variables{"name": c.Name})
	if err != nil {
		return err
	}
	if !outcome.Delivered {
		return note.Errorf(note.Unavailable, "%s; check the receiver, and its URL with: notewire webhook ls", outcome.Reason)
	}
	return parent.Print(outcome, "delivered")
}

type webhookRm struct {
	Name string `arg:"" help:"The webhook's name."`
}

func (c *webhookRm) Run(ctx context.Context, parent *webhookCommand) error {
	if err := parent.remove(ctx, "webhook", c.Name, `mutation($name: String!) { deleteWebhook(name: $name) }`); err != nil {
		return err
	}
	tell("Removed %s. Any watch that called it is suspended.", c.Name)
	return nil
}
