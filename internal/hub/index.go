package hub

import (
	"context"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/notewire/notewire/internal/catalog"
	"github.com/notewire/notewire/internal/markdown"
	"github.com/notewire/notewire/internal/search"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

const (
	// Indexing starts after a tick without writes, and gives way again after busyRows.
	// Beside a trickle of writes it runs once in trickleTicks.
	indexTick    = 500 * time.Millisecond
	busyRows     = 25
	trickleTicks = 20
	// A replaced version stays in the index for at least so long.
	sweepEvery = time.Minute
)

// index keeps the search index in step with the catalog, outside the write path.
//
// The index holds versions, and a read maps them to notes through one view. So a
// hit's words, text and access are always those of one version. It is filled from
// the catalog and not from the log, which spares it versions that are already
// replaced, and makes a pruned log no special case.
type index struct {
	// position is the one up to which every live version is known to be indexed.
	position atomic.Int64
	once     sync.Once
	holders  *otter.Cache[search.Lookup, holders]
	// turn is held by the reader of a long backlog, who also sets needed.
	turn   chan struct{}
	needed atomic.Bool
	// pagedAt is when a reader was last told that the feed has more, in Unix nanoseconds.
	pagedAt atomic.Int64
}

func (x *index) advance(position int64) {
	for known := x.position.Load(); known < position && !x.position.CompareAndSwap(known, position); {
		known = x.position.Load()
	}
}

// Unindexed counts the notes that wait for the search index.
func (h *Hub) Unindexed() (count int) {
	for range h.catalog.View().OldestFirst(h.index.position.Load() + 1) {
		count++
	}
	return count
}

// learnIndexPosition takes over what other nodes and earlier runs have indexed.
func (h *Hub) learnIndexPosition(ctx context.Context) error {
	position, err := h.store.Reader(ctx).IndexPosition()
	if err != nil {
		return err
	}
	// Another node has skipped what was replaced in its view, so ours must be as new.
	if err := h.store.Refresh(ctx); err != nil {
		return err
	}
	h.index.advance(position)
	return nil
}

// fillIndex returns a view of which every note is indexed, or nil if it was told to give way.
func (h *Hub) fillIndex(ctx context.Context, giveWay func() bool) (*catalog.View, error) {
	if view := h.catalog.View(); view.Position <= h.index.position.Load() {
		return view, nil
	}
	if err := h.learnIndexPosition(ctx); err != nil {
		return nil, err
	}
	done := h.index.position.Load()
	view := h.catalog.View()
	for batch := range batches(view.OldestFirst(done + 1)) {
		if giveWay() {
			return nil, nil
		}
		if err := h.indexBatch(ctx, batch); err != nil {
			return nil, err
		}
		h.index.advance(batch[len(batch)-1].Version)
	}
	h.index.advance(view.Position)
	return view, nil
}

func (h *Hub) indexBatch(ctx context.Context, batch []*note.Entry) error {
	contents, err := h.store.Reader(ctx).Contents(versionsOf(batch))
	if err != nil {
		return err
	}
	rows := make([]store.Indexed, len(batch))
	for i, entry := range batch {
		rows[i] = indexed(entry, contents[entry.Version])
	}
	return h.store.Write(ctx, func(tx *store.Tx) error { return tx.Index(rows, batch[len(batch)-1].Version) })
}

// indexed survives a parser's panic, or one note would end the hub at every start.
func indexed(entry *note.Entry, content string) (row store.Indexed) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a note cannot be indexed, so search will not find it", "version", entry.Version, "stack", string(debug.Stack()))
			row = store.Indexed{Version: entry.Version, Links: []byte{}}
		}
	}()
	document, links := note.Parse(entry.Path, content), markdown.Links(content)
	return store.Indexed{Version: entry.Version, Keys: search.TextOf(entry, &document).Keys() + linkKeys(links), Links: encodeLinks(links)}
}

func linkKeys(links []markdown.Link) string {
	var keys strings.Builder
	for _, link := range links {
		keys.WriteString(search.LinksTo(link.Name()).Key() + " ")
	}
	return keys.String()
}

// RunIndex keeps the search index near the head until ctx ends. It works while
// writes pause and nobody is catching up, so that those keep their speed. Once a
// search has met a long backlog, it gives way to nothing.
func (h *Hub) RunIndex(ctx context.Context) {
	ticker := time.NewTicker(indexTick)
	defer ticker.Stop()
	var sweeper sweeper
	failing := false
	_ = h.learnIndexPosition(ctx) // fillIndex tries again, and reports a failure.
	for tick, before := 1, h.Head().Position; ; tick++ {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		head, trickle := h.Head().Position, tick%trickleTicks == 0
		written := head - before
		if before = head; !h.index.needed.Load() && written > 0 && (written >= busyRows || !trickle) {
			continue
		}
		view, err := h.fillIndex(ctx, func() bool {
			paged := time.Since(time.Unix(0, h.index.pagedAt.Load())) < indexTick
			return !h.index.needed.Load() && (h.Head().Position-head >= busyRows || paged && !trickle)
		})
		if view != nil {
			h.index.needed.Store(false)
			err = sweeper.sweep(ctx, h.store, view)
		}
		if err != nil && !failing && ctx.Err() == nil {
			slog.Warn("could not update the search index; searches are slower until that works again", "error", err)
		}
		failing = err != nil
	}
}

// sweeper takes replaced and hidden versions out of the index. It finds them in
// one sweep and removes them in the next, when no read on any node uses a view
// that has them.
type sweeper struct {
	at       time.Time
	position int64
	dead     []int64
}

func (s *sweeper) sweep(ctx context.Context, db *store.Store, view *catalog.View) error {
	if time.Since(s.at) < sweepEvery {
		return nil
	}
	s.at = time.Now()
	for versions := range slices.Chunk(s.dead, batchNotes) {
		if err := db.Write(ctx, func(tx *store.Tx) error { return tx.Unindex(versions) }); err != nil {
			return err
		}
	}
	if s.dead = nil; view.Position == s.position {
		return nil
	}
	versions, err := db.Reader(ctx).IndexedVersions()
	if err != nil {
		return err
	}
	s.at, s.position = time.Now(), view.Position
	for _, version := range versions {
		if version <= view.Position && view.WithVersion(version) == nil {
			s.dead = append(s.dead, version)
		}
	}
	return nil
}
