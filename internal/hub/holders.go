package hub

import (
	"context"
	"slices"

	"github.com/maypok86/otter/v2"
)

const (
	holderCacheBytes = 16 << 20
	// A shorter list is as quickly read again.
	fewestHoldersToCache = 1000
	// After so many log rows a list is read anew, which sheds its replaced versions.
	holderCacheRows = 100_000
)

type indexKey struct {
	key    string
	prefix bool
}

// holders is the versions that have a key, as far as a log position. Later views
// bring only higher versions, so writes extend such a list and never spoil it.
type holders struct {
	versions     []int64
	readAt, upTo int64
}

func newHolderCache() *otter.Cache[indexKey, holders] {
	return otter.Must(&otter.Options[indexKey, holders]{
		MaximumWeight: holderCacheBytes,
		Weigher:       func(_ indexKey, h holders) uint32 { return uint32(8 * cap(h.versions)) },
	})
}

// holding returns the versions that have a key, given that the index is complete
// up to a position. The list is shared, and must not be changed.
func (h *Hub) holding(ctx context.Context, key indexKey, position int64) ([]int64, error) {
	known, ok := h.index.holders.GetIfPresent(key)
	if !ok || position-known.readAt > holderCacheRows {
		known = holders{readAt: position}
	}
	if position <= known.upTo {
		return known.versions, nil
	}
	newer, err := h.store.Reader(ctx).Holding(key.key, key.prefix, known.upTo)
	if err != nil {
		return nil, err
	}
	if end, _ := slices.BinarySearch(newer, position+1); end > 0 {
		known.versions = slices.Concat(known.versions, newer[:end])
	}
	if known.upTo = position; len(known.versions) >= fewestHoldersToCache {
		h.index.holders.Set(key, known)
	}
	return known.versions, nil
}
