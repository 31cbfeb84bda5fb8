package hub

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/search"
	"github.com/notewire/notewire/note"
)

// readerIndex is the search index behind a gate.
//
// It sees every write acknowledged before it was opened, and neither waits for the
// indexer nor writes: the notes that are not indexed yet, its backlog, are read instead.
type readerIndex struct {
	gate
	ctx context.Context
	hub *Hub
	// indexed is the position up to which it asks the database's index.
	indexed int64
	// own is set if it asks nothing there, and holds all that the reader might read.
	own     []*note.Entry
	hasTurn bool
}

// openIndex returns an index that must be closed.
func (h *Hub) openIndex(ctx context.Context, session *auth.Session) (*readerIndex, error) {
	h.index.once.Do(func() { h.index.turn, h.index.holders = make(chan struct{}, 1), newHolderCache() })
	x := &readerIndex{ctx: ctx, hub: h}
	if err := x.renew(session); err != nil || x.isNear(x.indexed) {
		return x, err
	}
	// Long backlogs are read one at a time, so that the indexer gets to end them.
	select {
	case h.index.turn <- struct{}{}:
		x.hasTurn = true
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	h.index.needed.Store(true)
	err := h.learnIndexPosition(ctx)
	if err == nil {
		err = x.renew(session)
	}
	if err != nil {
		x.close()
	}
	return x, err
}

// renew takes the position first: the view must be as new as the indexer's, which
// has skipped the versions that were replaced in its own.
func (x *readerIndex) renew(session *auth.Session) (err error) {
	x.indexed = x.hub.index.position.Load()
	x.gate, err = x.hub.gate(x.ctx, session)
	return err
}

func (x *readerIndex) close() {
	if x.hasTurn {
		<-x.hub.index.turn
	}
}

func (x *readerIndex) after(position int64) iter.Seq[*note.Entry] {
	return x.readable(x.view.OldestFirst(position + 1))
}

// isNear reports whether the readable notes after a position are less than a batch.
func (x *readerIndex) isNear(position int64) bool {
	var size batchSize
	for entry := range x.after(position) {
		if size.fills(entry) {
			return false
		}
	}
	return true
}

// bypassIfNarrow makes a backlog of all the reader's notes, if they are a few among many.
// Those cost less to read than what the index has of a common word.
func (x *readerIndex) bypassIfNarrow() {
	if x.view.Len() < 10*batchNotes {
		return
	}
	own, bytes := []*note.Entry{}, 0
	for entry := range x.view.Within(x.reader.Reach()) {
		if own, bytes = append(own, entry), bytes+entry.Size; len(own) > batchNotes || bytes > 2*batchBytes {
			return
		}
	}
	slices.SortFunc(own, func(a, b *note.Entry) int { return cmp.Compare(a.Version, b.Version) })
	x.own = slices.Compact(own)
}

// reuse goes back to where a lookup's cached set ends, if that is near. FTS5 goes
// through all that a prefix finds even to add one version, so a few texts cost less.
func (x *readerIndex) reuse(l search.Lookup) {
	if known, ok := x.hub.index.holders.GetIfPresent(l); ok && known.upTo < x.indexed && x.isNear(known.upTo) {
		x.indexed = known.upTo
	}
}

func (x *readerIndex) Holding(l search.Lookup) (*search.Versions, error) {
	if err := x.ctx.Err(); err != nil {
		return nil, err
	}
	if x.own != nil {
		return new(search.Versions), nil
	}
	return x.hub.holding(x.ctx, l, x.indexed)
}

func (x *readerIndex) Backlog(visit func(*note.Entry, search.Text)) error {
	backlog := x.after(x.indexed)
	if x.own != nil {
		backlog = x.Notes()
	}
	for batch := range batches(backlog) {
		if err := x.eachText(batch, func(entry *note.Entry, text *Text) { visit(entry, search.TextOf(entry, text.Document())) }); err != nil {
			return err
		}
	}
	return nil
}

func (x *readerIndex) eachText(batch []*note.Entry, visit func(*note.Entry, *Text)) error {
	texts, err := x.hub.Texts(x.ctx, batch...)
	if err != nil {
		return err
	}
	for _, entry := range batch {
		if err := x.ctx.Err(); err != nil {
			return err
		}
		visit(entry, texts[entry.Version])
	}
	return nil
}

func (x *readerIndex) Readable(version int64) *note.Entry { return x.pass(x.view.WithVersion(version)) }

func (x *readerIndex) Notes() iter.Seq[*note.Entry] {
	if x.own != nil {
		return x.readable(slices.Values(x.own))
	}
	return x.after(0)
}
