package hub

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// Each scope is a reader of its own, so a minter's scopes share a larger cap too.
const scopesPerMinter = 100

// consumerOwner returns the reader that consumers are kept for.
func consumerOwner(ctx context.Context, session *auth.Session) (string, error) {
	reader, err := session.Reader(ctx)
	switch {
	case err != nil:
		return "", err
	case reader.Class == acl.Anonymous || reader.Class == acl.Peer:
		return "", note.Errorf(note.Unauthenticated, "the hub keeps consumers only for those who are signed in; send a credential, or keep the cursor yourself")
	}
	return reader.ID, nil
}

func findConsumer(ctx context.Context, session *auth.Session, name string) (owner, clean string, err error) {
	if owner, err = consumerOwner(ctx, session); err == nil {
		clean, err = note.CleanLabel("consumer", name)
	}
	return owner, clean, err
}

// changeConsumer stores what change makes of a consumer, which is nil if it is new.
func (h *Hub) changeConsumer(ctx context.Context, owner, name string, change func(*store.Consumer) store.Consumer) error {
	return h.store.Write(ctx, func(tx *store.Tx) error {
		old, err := tx.Consumer(owner, name)
		if err == nil && old == nil {
			err = h.checkConsumerCap(tx, owner)
		}
		if err != nil {
			return err
		}
		changed := change(old)
		if changed.Reader, changed.Name = owner, name; old == nil || changed.Cursor != old.Cursor {
			changed.UpdatedAt = tx.Now()
		}
		return tx.SaveConsumer(&changed)
	})
}

func (h *Hub) checkConsumerCap(tx *store.Tx, owner string) error {
	own, err := tx.CountConsumers(owner)
	if err != nil {
		return err
	}
	if err := note.CheckLimit("the number of your consumers", own+1, h.limits.MaxConsumers, "max-consumers"); err != nil {
		return err
	}
	minter, _, isScoped := strings.Cut(owner, "/")
	if !isScoped {
		return nil
	}
	scoped, err := tx.CountScopedConsumers(minter)
	if err != nil {
		return err
	}
	return note.CheckLimit("the number of consumers of this minter's tokens", scoped+1, scopesPerMinter*h.limits.MaxConsumers, "max-consumers")
}

// Resume gives a query that has no cursor the one stored for a consumer. A new
// consumer starts where this query does.
func (h *Hub) Resume(ctx context.Context, session *auth.Session, name string, query *FeedQuery) error {
	owner, name, err := findConsumer(ctx, session, name)
	if err != nil {
		return err
	}
	r, err := h.check(*query)
	if err != nil {
		return err
	}
	stored, err := h.store.Reader(ctx).Consumer(owner, name)
	if err == nil && (stored == nil || !sameFeed(stored, query)) {
		stored, err = h.enrol(ctx, owner, name, *query, r.cursor)
	}
	if err == nil && query.Cursor == "" {
		query.Cursor = stored.Cursor
	}
	return err
}

// enrol stores a consumer's feed, and its starting point if it has none.
func (h *Hub) enrol(ctx context.Context, owner, name string, query FeedQuery, cursor note.Cursor) (*store.Consumer, error) {
	consumer := store.Consumer{From: query.From, Filter: query.Filter}
	if query.Cursor != "" {
		// Only this log's own cursors are stored, so that any two can be ordered.
		if known, err := h.knows(ctx, cursor); err != nil {
			return nil, err
		} else if known {
			consumer.Cursor = query.Cursor
		}
	}
	err := h.changeConsumer(ctx, owner, name, func(old *store.Consumer) store.Consumer {
		switch {
		case old == nil:
		case query.From == note.Beginning && !sameFeed(old, &query):
			// Its copy was of other notes, so it needs a new snapshot.
			consumer.Cursor, consumer.UpdatedAt = "", old.UpdatedAt
		default:
			consumer.Cursor, consumer.UpdatedAt = old.Cursor, old.UpdatedAt
		}
		if consumer.Cursor == "" && query.From == note.Now {
			consumer.Cursor = h.Head().String()
		}
		return consumer
	})
	return &consumer, err
}

func sameFeed(c *store.Consumer, query *FeedQuery) bool {
	a, b := c.Filter, query.Filter
	return c.From == query.From && slices.Equal(a.IncludePatterns, b.IncludePatterns) &&
		slices.Equal(a.ExcludePatterns, b.ExcludePatterns) && slices.Equal(a.Types, b.Types) && slices.Equal(a.Topics, b.Topics)
}

// Acknowledge stores a consumer's cursor, unless the stored one is further on.
// It reports whether the consumer now stands at this cursor.
func (h *Hub) Acknowledge(ctx context.Context, session *auth.Session, name, text string) (stands bool, err error) {
	owner, name, err := findConsumer(ctx, session, name)
	if err != nil {
		return false, err
	}
	cursor, err := note.ParseCursor(text)
	if err != nil {
		return false, err
	}
	// An unknown cursor might lie ahead of every real one, and could never be replaced.
	if known, err := h.knows(ctx, cursor); err != nil {
		return false, err
	} else if !known {
		return false, note.Errorf(note.BadCursor, "this hub does not know the cursor %.60q; acknowledge the nextCursor of a page that it sent", text)
	}
	err = h.changeConsumer(ctx, owner, name, func(old *store.Consumer) store.Consumer {
		changed := store.Consumer{From: note.Now}
		if old != nil {
			changed = *old
		}
		previous, _ := note.ParseCursor(changed.Cursor) // It was checked when it was stored.
		if stands = !precedes(cursor, previous); stands {
			changed.Cursor = text
		}
		return changed
	})
	return stands, err
}

// precedes orders cursors. A snapshot comes before the log after its row.
func precedes(a, b note.Cursor) bool {
	return a.Position < b.Position || a.Position == b.Position && cmp.Or(a.Resume, math.MaxInt64) < cmp.Or(b.Resume, math.MaxInt64)
}

// RemoveConsumer forgets a consumer, and reports whether there was one.
func (h *Hub) RemoveConsumer(ctx context.Context, session *auth.Session, name string) (removed bool, err error) {
	owner, name, err := findConsumer(ctx, session, name)
	if err != nil {
		return false, err
	}
	err = h.store.Write(ctx, func(tx *store.Tx) (err error) {
		removed, err = tx.DeleteConsumer(owner, name)
		return err
	})
	return removed, err
}
