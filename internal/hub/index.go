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

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/catalog"
	"github.com/notewire/notewire/internal/markdown"
	"github.com/notewire/notewire/internal/search"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

const (
	// One transaction indexes at most so much, since writes wait behind it.
	batchNotes = 256
	batchBytes = 256 << 10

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
	once    sync.Once
	holders *otter.Cache[indexKey, holders]
	// turn is held by whoever fills the index: RunIndex, or a reader who needs it now.
	turn chan struct{}
	// complete is the newest view of which every note is indexed.
	complete atomic.Pointer[catalog.View]
	// pagedAt is when a reader was last told that the feed has more, in Unix nanoseconds.
	pagedAt atomic.Int64
}

// indexedGate is gate for reads of the index. Its view has every write
// acknowledged before the call.
func (h *Hub) indexedGate(ctx context.Context, session *auth.Session) (gate, error) {
	g, err := h.gate(ctx, session)
	if err != nil {
		return g, err
	}
	for position := g.view.Position; ; position = g.reader.ChangedAt {
		if g.view, err = h.indexUpTo(ctx, position, func() bool { return false }); err != nil {
			return gate{}, err
		}
		// Notes first and access second, as in gate.
		if g.reader, err = admit(ctx, session); err != nil || g.reader.ChangedAt <= g.view.Position {
			return g, err
		}
		if err := h.store.CatchUp(ctx); err != nil {
			return gate{}, err
		}
	}
}

// indexUpTo returns a view, no older than position, of which every note is
// indexed. It returns nil if it was told to give way.
func (h *Hub) indexUpTo(ctx context.Context, position int64, giveWay func() bool) (*catalog.View, error) {
	x := &h.index
	if view := x.complete.Load(); view != nil && view.Position >= position {
		return view, nil
	}
	x.once.Do(func() { x.turn, x.holders = make(chan struct{}, 1), newHolderCache() })
	select {
	case x.turn <- struct{}{}:
		defer func() { <-x.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if view := x.complete.Load(); view != nil && view.Position >= position {
		return view, nil
	}
	done, err := h.store.Reader(ctx).IndexPosition()
	if err != nil {
		return nil, err
	}
	// Another node has skipped what was replaced in its view, so ours must be as new.
	if err := h.store.Refresh(ctx); err != nil {
		return nil, err
	}
	view := h.catalog.View()
	for batch := nextBatch(view, done); len(batch) > 0; batch = nextBatch(view, done) {
		if giveWay() {
			return nil, nil
		}
		if err := h.indexBatch(ctx, batch); note.CodeOf(err) == note.DiskFull {
			return nil, note.Errorf(note.DiskFull, "the search index is behind, and cannot catch up while the hub's disk is full; free some space and try again")
		} else if err != nil {
			return nil, err
		}
		done = batch[len(batch)-1].Version
	}
	x.complete.Store(view)
	return view, nil
}

func nextBatch(view *catalog.View, after int64) []*note.Entry {
	var batch []*note.Entry
	bytes := 0
	for entry := range view.OldestFirst(after + 1) {
		if batch, bytes = append(batch, entry), bytes+entry.Size; len(batch) == batchNotes || bytes >= batchBytes {
			break
		}
	}
	return batch
}

func versionsOf(entries []*note.Entry) []int64 {
	versions := make([]int64, len(entries))
	for i, entry := range entries {
		versions[i] = entry.Version
	}
	return versions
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
		keys.WriteString(search.LinkKey(link.Name()) + " ")
	}
	return keys.String()
}

// RunIndex keeps the search index near the head until ctx ends. It works while
// writes pause and nobody is catching up, so that those keep their speed and
// searches seldom wait.
func (h *Hub) RunIndex(ctx context.Context) {
	ticker := time.NewTicker(indexTick)
	defer ticker.Stop()
	var sweeper sweeper
	for tick, before := 1, h.Head().Position; ; tick++ {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		head := h.Head().Position
		if written := head - before; written == 0 || written < busyRows && tick%trickleTicks == 0 {
			view, err := h.indexUpTo(ctx, head, func() bool {
				return h.Head().Position-head >= busyRows || tick%trickleTicks != 0 && time.Since(time.Unix(0, h.index.pagedAt.Load())) < indexTick
			})
			if view != nil {
				err = sweeper.sweep(ctx, h.store, view)
			}
			if err != nil && ctx.Err() == nil {
				slog.Warn("could not update the search index", "error", err)
			}
		}
		before = head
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
