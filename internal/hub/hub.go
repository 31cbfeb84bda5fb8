package hub

import (
	"context"

	"github.com/maypok86/otter/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/catalog"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
	"github.com/notewire/notewire/notebus"
)

const tailBytes = 16 << 20

// Hub is one hub's notes.
type Hub struct {
	store   *store.Store
	auth    *auth.Service
	limits  note.Limits
	catalog *catalog.Catalog
	bus     *notebus.Bus
	blocks  *otter.Cache[block, []*notebus.Row]
	texts   *otter.Cache[int64, *Text]
	schemas *otter.Cache[string, *jsonschema.Schema]
	seats   seats
	counts  counts
	index   index
	// stopped closes when Run ends, which sends parked polls home.
	stopped chan struct{}
}

// Open loads the catalog, and follows the log from there on.
func Open(ctx context.Context, db *store.Store, credentials *auth.Service, limits note.Limits) (*Hub, error) {
	h := &Hub{store: db, auth: credentials, limits: limits, blocks: newBlockCache(), texts: newTextCache(), schemas: newSchemaCache(), stopped: make(chan struct{})}
	err := db.Follow(ctx, func(last note.Row, live []*note.Entry) func([]note.Row) {
		h.catalog = catalog.New(last.Position, live)
		h.bus = notebus.New(h.withSlots([]note.Row{last})[0], tailBytes)
		return h.apply
	})
	if err != nil {
		return nil, err
	}
	return h, h.recall(ctx)
}

// Run wakes followers until ctx ends.
func (h *Hub) Run(ctx context.Context) {
	defer close(h.stopped)
	h.bus.Run(ctx)
}

// Limits returns the hub's limits.
func (h *Hub) Limits() note.Limits { return h.limits }

// Head returns the place after the newest log row.
func (h *Hub) Head() note.Cursor { return h.bus.Head() }

// apply takes committed rows. The package comment explains its order.
func (h *Hub) apply(rows []note.Row) {
	for i := range rows {
		if rows[i].Subject != "" {
			h.auth.Forget(rows[i].Subject)
		}
	}
	h.catalog.Apply(rows)
	h.bus.Publish(h.withSlots(rows))
}

func (h *Hub) withSlots(rows []note.Row) []*notebus.Row {
	linked := make([]*notebus.Row, len(rows))
	for i, row := range rows {
		linked[i] = &notebus.Row{Row: row}
		if row.NoteID != 0 {
			linked[i].Now = h.catalog.Slot(row.NoteID)
			// A row from the database need not hold a second copy of the catalog's entry.
			if now := linked[i].Now.Load(); now != nil && now.Version == row.Position {
				linked[i].After = now
			}
		}
	}
	return linked
}

// reach returns once the bus has a position, if the database has it.
func (h *Hub) reach(ctx context.Context, position int64) error {
	if position <= h.bus.Head().Position {
		return nil
	}
	return h.store.CatchUp(ctx)
}
