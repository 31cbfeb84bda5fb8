package cli

import (
	"context"
	"strings"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

func init() {
	register(command{name: "watch", help: "Have the hub tell an inbox or a webhook of changes.", group: groupFollow, grammar: &watchCommand{}})
}

type watchCommand struct {
	Create  watchCreate  `cmd:"" aliases:"add" help:"Store a watch, and print its id."`
	Ls      watchLs      `cmd:"" aliases:"list" help:"List your watches."`
	Show    watchShow    `cmd:"" help:"Show a watch with its checkpoint, its lag and its log."`
	Fires   watchFires   `cmd:"" help:"List a watch's latest fires, and what became of them."`
	Inbox   watchInbox   `cmd:"" help:"List the changes that were delivered to you."`
	Mute    watchMute    `cmd:"" help:"Keep the fires of another's watches out of your inbox."`
	Unmute  watchUnmute  `cmd:"" help:"Undo mute."`
	Muted   watchMuted   `cmd:"" help:"List those whom you have muted."`
	Enable  watchEnable  `cmd:"" aliases:"resume" help:"Make a watch go on from its checkpoint."`
	Disable watchDisable `cmd:"" aliases:"pause" help:"Pause a watch and its deliveries."`
	Rm      watchRm      `cmd:"" aliases:"remove" help:"Remove a watch with its fires."`
	Output
	Connection
}

type watchCreate struct {
	Name string `arg:"" help:"A name for the watch."`
	FilterFlags
	Where    []string      `sep:"none" placeholder:"FIELD=VALUE" help:"Fire only when the notes with this front matter change. FIELD alone asks that it is there, !FIELD that it is not. Repeatable."`
	Event    []string      `placeholder:"EVENT" help:"Only these of create, update, move and remove. Repeatable."`
	Kb       string        `notempty:"" placeholder:"NAME" help:"Watch this remote knowledge base."`
	Debounce time.Duration `default:"60s" help:"Changes within this time of the first become one fire."`
	Cadence  string        `default:"immediate" help:"immediate, or a digest: hourly, daily or weekly."`
	Webhook  string        `notempty:"" placeholder:"NAME" help:"Call this registered webhook."`
	User     []string      `placeholder:"NAME" help:"Tell this user's inbox, not your own. Repeatable."`
}

func (c *watchCreate) input() (client.Variables, error) {
	if c.Debounce < time.Second || c.Debounce%time.Second != 0 {
		return nil, usagef("--debounce %s is not a whole number of seconds, at least 1s", c.Debounce)
	}
	cadence := note.Cadence(strings.ToUpper(c.Cadence))
	switch cadence {
	case note.Immediate, note.Hourly, note.Daily, note.Weekly:
	default:
		return nil, usagef("--cadence %q is none of immediate, hourly, daily and weekly", c.Cadence)
	}
	var events []note.Event
	for _, text := range c.Event {
		switch event := note.Event(strings.ToUpper(text)); event {
		case note.Create, note.Update, note.Move, note.Remove:
			events = append(events, event)
		default:
			return nil, usagef("--event %q is none of create, update, move and remove", text)
		}
	}
	where, err := parseConditions(c.Where)
	if err != nil {
		return nil, err
	}
	input := client.Variables{
		"name": c.Name, "filter": c.Filter(), "where": where, "events": events,
		"debounceSeconds": int64(c.Debounce / time.Second), "cadence": cadence, "users": c.User,
	}
	if c.Kb != "" {
		input["kb"] = c.Kb
	}
	if c.Webhook != "" {
		input["webhook"] = c.Webhook
	}
	return input, nil
}

func (c *watchCreate) Run(ctx context.Context, parent *watchCommand) error {
	input, err := c.input()
	if err != nil {
		return err
	}
	w, err := client.Call[watch](ctx, parent.Client(),
		`mutation($watch: WatchInput!) { createWatch(watch: $watch) { `+watchFields+` } }`, client.Variables{"watch": input})
	if err != nil {
		return err
	}
	if w.Webhook == "" && len(w.Users) == 0 {
		tell("Its fires go to the inbox of %s. To read it, run: notewire watch inbox", w.Owner)
	}
	return parent.Print(w, w.ID)
}

// watchArgument names the watch that a command is about.
type watchArgument struct {
	Watch string `arg:"" help:"The watch's name or id."`
}

type watchSwitch struct {
	watchArgument
	Reason string `help:"Why, for the watch's log."`
}

func (c *watchSwitch) call(ctx context.Context, parent *watchCommand, mutation string) error {
	w, err := client.Call[watch](ctx, parent.Client(),
		`mutation($id: ID!, $reason: String) { `+mutation+`(id: $id, reason: $reason) { `+watchFields+` } }`,
		client.Variables{"id": c.Watch, "reason": c.Reason})
	if err != nil {
		return err
	}
	return parent.Print(w, w.Name, string(w.Status))
}

type watchEnable struct{ watchSwitch }

func (c *watchEnable) Run(ctx context.Context, parent *watchCommand) error {
	return c.call(ctx, parent, "enableWatch")
}

type watchDisable struct{ watchSwitch }

func (c *watchDisable) Run(ctx context.Context, parent *watchCommand) error {
	return c.call(ctx, parent, "disableWatch")
}

type watchRm struct{ watchArgument }

func (c *watchRm) Run(ctx context.Context, parent *watchCommand) error {
	if err := parent.remove(ctx, "watch", c.Watch, `mutation($name: ID!) { deleteWatch(id: $name) }`); err != nil {
		return err
	}
	tell("Removed %s.", c.Watch)
	return nil
}
