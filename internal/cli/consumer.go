package cli

import (
	"context"
	"strconv"
	"time"

	"github.com/notewire/notewire/internal/client"
)

func init() {
	register(command{name: "consumer", help: "Show and forget the cursors that the hub keeps for you.", group: groupFollow, grammar: &consumerCommand{}})
}

type consumerCommand struct {
	Ls consumerLs `cmd:"" aliases:"list" help:"List your consumers, each with the number of changes that wait for it."`
	Rm consumerRm `cmd:"" aliases:"remove" help:"Forget a consumer. Its next call starts anew."`
	Output
	Connection
}

type consumer struct {
	Name         string    `json:"name"`
	Cursor       *string   `json:"cursor"`
	Lag          int       `json:"lag"`
	LagIsPartial bool      `json:"lagIsPartial"`
	Reset        bool      `json:"reset"`
	UpdatedAt    time.Time `json:"updatedAt"`
}

type consumerLs struct{}

func (*consumerLs) Run(ctx context.Context, parent *consumerCommand) error {
	consumers, err := client.Call[[]consumer](ctx, parent.Client(), `{ consumers { name cursor lag lagIsPartial reset updatedAt } }`, nil)
	if err != nil {
		return err
	}
	if len(consumers) == 0 && !parent.JSON {
		tell("No consumers.")
	}
	return printList(parent.Output, []string{"NAME", "LAG", "MOVED"}, consumers, func(c consumer) []string {
		lag := strconv.Itoa(c.Lag)
		if c.LagIsPartial {
			lag += "+"
		}
		if c.Reset {
			lag += " (reset)"
		}
		return []string{c.Name, lag, formatTime(c.UpdatedAt)}
	})
}

type consumerRm struct {
	Name string `arg:"" help:"The consumer."`
}

func (c *consumerRm) Run(ctx context.Context, parent *consumerCommand) error {
	return parent.remove(ctx, "consumer", c.Name, `mutation($name: String!) { removeConsumer(name: $name) }`)
}
