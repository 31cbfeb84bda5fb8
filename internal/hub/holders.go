package hub

import (
	"context"

	"github.com/maypok86/otter/v2"

	"github.com/notewire/notewire/internal/search"
	"github.com/notewire/notewire/internal/store"
)

const (
	holderCacheBytes = 16 << 20
	// A smaller set is as quickly read again.
	fewestHoldersToCache = 250
	// After so many log rows a set is read anew, which sheds its replaced versions.
	holderCacheRows = 100_000
)

// holders is the versions that a lookup finds, as far as a log position. Later views
// bring only higher versions, so writes extend such a set and never spoil it.
type holders struct {
	versions     *search.Versions
	readAt, upTo int64
}

func newHolderCache() *otter.Cache[search.Lookup, holders] {
	return otter.Must(&otter.Options[search.Lookup, holders]{
		MaximumWeight: holderCacheBytes,
		// Twice the size leaves room for what the set's slices hold in reserve.
		Weigher: func(_ search.Lookup, h holders) uint32 { return uint32(512 + 2*h.versions.GetSizeInBytes()) },
	})
}

// holding returns the versions that a lookup finds, given that the index is complete
// up to a position. The set is shared, and must not be changed.
func (h *Hub) holding(ctx context.Context, l search.Lookup, position int64) (*search.Versions, error) {
	known, ok := h.index.holders.GetIfPresent(l)
	if !ok || position-known.readAt > holderCacheRows {
		known = holders{versions: new(search.Versions), readAt: position}
	}
	if position <= known.upTo {
		return known.versions, nil
	}
	newer, err := h.store.Reader(ctx).Holding(store.Holders{Key: l.Key(), Prefix: l.Prefix, After: known.upTo, UpTo: position, Newest: l.Newest})
	if err != nil {
		return nil, err
	}
	if l.Newest > 0 && len(newer) >= l.Newest {
		// There may be a gap between these and the known ones.
		known.versions = new(search.Versions)
	} else if len(newer) > 0 {
		known.versions = known.versions.Clone()
	}
	for _, version := range newer {
		known.versions.Add(uint64(version))
	}
	if known.upTo = position; known.versions.GetCardinality() >= fewestHoldersToCache {
		h.index.holders.Set(l.Detached(), known)
	}
	return known.versions, nil
}
