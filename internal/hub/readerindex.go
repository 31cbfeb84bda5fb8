package hub

import (
	"context"
	"iter"
	"slices"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/search"
	"github.com/notewire/notewire/note"
)

// What work costs, in bytes of text that could be searched in the same time.
const (
	bytesPerHolder = 32
	bytesPerText   = 256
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
	// own is set if it asks nothing there, and takes all the reader's notes for its backlog.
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

// prepare chooses between the index and the notes' text, for a query's lookups.
func (x *readerIndex) prepare(lookups []search.Lookup) error {
	own, cost := x.fewNotes()
	for _, l := range slices.Backward(lookups) {
		// FTS5 goes through all that a prefix finds even to add one version to a cached
		// set. It costs less to go back to where that ends, and read a few more texts.
		if known, ok := x.hub.index.holders.GetIfPresent(l); ok && l.Prefix && known.upTo < x.indexed && x.isNear(known.upTo) {
			x.indexed = known.upTo
		}
		if own == nil {
			continue
		}
		versions, err := x.Holding(l)
		if err != nil {
			return err
		}
		if int(versions.GetCardinality())*bytesPerHolder >= cost {
			x.own = own
		}
	}
	return nil
}

// fewNotes returns all that the reader might read, and the cost of their text. It
// returns nil if that is more than the index's for a word that every note has.
func (x *readerIndex) fewNotes() (own []*note.Entry, cost int) {
	for entry := range x.view.Within(x.reader.Reach()) {
		if own, cost = append(own, entry), cost+bytesPerText+entry.Size; cost > x.view.Len()*bytesPerHolder {
			return nil, 0
		}
	}
	slices.SortFunc(own, compareVersions)
	return slices.Compact(own), cost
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
