package hub

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/store"
)

const lagPages = 10

// Consumer is a cursor that the hub keeps for a reader, under a name.
type Consumer struct {
	Name      string
	Cursor    *string
	UpdatedAt time.Time
	// CountLag does its work at the first call.
	CountLag func() (Lag, error)
}

// Lag is what waits for a consumer.
type Lag struct {
	Changes int
	// Partial says that counting stopped short of the head.
	Partial bool
	// Reset says that a page on the way is a reset.
	Reset bool
}

// Consumers lists the caller's consumers.
func (h *Hub) Consumers(ctx context.Context, session *auth.Session) ([]Consumer, error) {
	owner, err := consumerOwner(ctx, session)
	if err != nil {
		return nil, err
	}
	stored, err := h.store.Reader(ctx).Consumers(owner)
	consumers := make([]Consumer, len(stored))
	for i, c := range stored {
		consumers[i] = Consumer{Name: c.Name, UpdatedAt: c.UpdatedAt}
		consumers[i].CountLag = sync.OnceValues(func() (Lag, error) { return h.lag(ctx, session, c) })
		if c.Cursor != "" {
			consumers[i].Cursor = &c.Cursor
		}
	}
	return consumers, err
}

// lag reads ahead as the consumer would, so it counts no note that is closed to it.
func (h *Hub) lag(ctx context.Context, session *auth.Session, consumer *store.Consumer) (Lag, error) {
	lag := Lag{Partial: true}
	query := FeedQuery{Cursor: consumer.Cursor, From: consumer.From, Filter: consumer.Filter, Limit: h.limits.MaxPageRows}
	for pages := 0; lag.Partial && pages < lagPages; pages++ {
		page, err := h.Changes(ctx, session, query, 0)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return lag, err
		}
		lag = Lag{Changes: lag.Changes + len(page.Changes), Partial: page.HasMore, Reset: lag.Reset || page.Reset}
		query.Cursor = page.NextCursor
	}
	return lag, nil
}
