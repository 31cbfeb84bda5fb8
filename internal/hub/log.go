package hub

import (
	"context"

	"github.com/maypok86/otter/v2"

	"github.com/notewire/notewire/note"
	"github.com/notewire/notewire/notebus"
)

// Rows that have left the tail are read in aligned blocks, so that readers who
// catch up together share one query.
const (
	blockRows       = 512
	blockCacheBytes = 16 << 20
)

// block is a range of positions, both ends included.
type block struct{ first, last int64 }

func newBlockCache() *otter.Cache[block, []*notebus.Row] {
	return otter.Must(&otter.Options[block, []*notebus.Row]{
		MaximumWeight: blockCacheBytes,
		Weigher: func(_ block, rows []*notebus.Row) uint32 {
			bytes := 64
			for _, row := range rows {
				bytes += row.Bytes()
			}
			return uint32(bytes)
		},
	})
}

// rowsFrom returns some rows that start exactly at a position, or none if the
// log does not have it.
func (h *Hub) rowsFrom(ctx context.Context, position int64) ([]*notebus.Row, error) {
	if err := h.reach(ctx, position); err != nil {
		return nil, err
	}
	if rows := h.bus.From(position); len(rows) > 0 {
		return rows, nil
	}
	first := position - position%blockRows
	rows, err := h.blocks.Get(ctx, block{first, min(first+blockRows-1, h.bus.Oldest()-1)}, otter.LoaderFunc[block, []*notebus.Row](h.readBlock))
	if err != nil || len(rows) == 0 || position < rows[0].Position || position > rows[len(rows)-1].Position {
		return nil, err
	}
	return rows[position-rows[0].Position:], nil
}

func (h *Hub) readBlock(ctx context.Context, b block) ([]*notebus.Row, error) {
	// Other readers wait for the same block, so this one's leaving must not end it.
	rows, err := h.store.Reader(context.WithoutCancel(ctx)).Log(b.first, b.last)
	return h.withSlots(rows), err
}

// knows reports whether the log has the row that a cursor names.
func (h *Hub) knows(ctx context.Context, cursor note.Cursor) (bool, error) {
	rows, err := h.rowsFrom(ctx, cursor.Position)
	return len(rows) > 0 && rows[0].Tag == cursor.Tag, err
}

// recall fills the tail from the database. After a start every reader comes back
// at once, most of them from a recent cursor.
func (h *Hub) recall(ctx context.Context) error {
	for {
		oldest := h.bus.Oldest()
		rows, err := h.readBlock(ctx, block{oldest - blockRows, oldest - 1})
		if err != nil || !h.bus.Recall(rows) || len(rows) < blockRows {
			return err
		}
	}
}

// Pruned drops from memory the rows before a position, which the database no longer has.
func (h *Hub) Pruned(before int64) {
	h.bus.DropBefore(before)
	h.blocks.InvalidateAll()
}
