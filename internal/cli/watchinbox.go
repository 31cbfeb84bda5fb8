package cli

import (
	"context"

	"github.com/notewire/notewire/internal/client"
)

type watchInbox struct {
	Limit int `short:"n" default:"50" help:"The most fires to list."`
}

func (c *watchInbox) Run(ctx context.Context, parent *watchCommand) error {
	fires, err := client.Call[[]fire](ctx, parent.Client(), `query($first: Int!) { inbox(first: $first) { `+fireFields+` } }`, client.Variables{"first": c.Limit})
	if err != nil {
		return err
	}
	if parent.JSON {
		return printList(parent.Output, nil, fires, nil)
	}
	var rows [][]string
	for _, f := range fires {
		add := func(event, path string) {
			rows = append(rows, []string{formatTime(f.At), f.WatchName, event, path, f.Owner})
		}
		if f.Reset {
			add("RESET", "")
		}
		for _, change := range f.Changes {
			add(string(change.Event), change.Path)
		}
		if f.Truncated {
			add("TRUNCATED", "")
		}
	}
	return printList(parent.Output, []string{"AT", "WATCH", "EVENT", "PATH", "FROM"}, rows, func(row []string) []string { return row })
}

type watchSender struct {
	Name string `arg:"" help:"The watches' owner, as 'watch inbox' shows it."`
}

// call says in words what the mutation did, or that it was so already.
func (c *watchSender) call(ctx context.Context, parent *watchCommand, mutation, done, needless string) error {
	changed, err := client.Call[bool](ctx, parent.Client(), `mutation($name: String!) { `+mutation+`(name: $name) }`, client.Variables{"name": c.Name})
	switch {
	case err != nil:
	case changed:
		tell(done, c.Name)
	default:
		tell(needless, c.Name)
	}
	return err
}

type watchMute struct{ watchSender }

func (c *watchMute) Run(ctx context.Context, parent *watchCommand) error {
	return c.call(ctx, parent, "muteSender", "Muted %s.", "%s was muted already.")
}

type watchUnmute struct{ watchSender }

func (c *watchUnmute) Run(ctx context.Context, parent *watchCommand) error {
	return c.call(ctx, parent, "unmuteSender", "Unmuted %s.", "%s was not muted.")
}

type watchMuted struct{}

func (*watchMuted) Run(ctx context.Context, parent *watchCommand) error {
	type sender struct {
		Name string `json:"name"`
	}
	names, err := client.Call[[]string](ctx, parent.Client(), `{ mutedSenders }`, nil)
	if err != nil {
		return err
	}
	senders := make([]sender, len(names))
	for i, name := range names {
		senders[i].Name = name
	}
	return printList(parent.Output, nil, senders, func(s sender) []string { return []string{s.Name} })
}
