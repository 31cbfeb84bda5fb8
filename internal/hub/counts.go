package hub

import (
	"sync/atomic"

	"github.com/notewire/notewire/note"
)

// lagBounds are the upper bounds, in log rows, by which pages are counted.
var lagBounds = [...]int64{0, 10, 100, 1000, 10_000, 100_000}

// counts tallies the feed's pages. It is on the path of every event, so it takes no lock.
type counts struct {
	pagesByLag                   [len(lagBounds) + 1]atomic.Uint64
	lagSum                       atomic.Int64
	rewound, accessReset, pruned atomic.Uint64
}

// count takes a finished page that began at from.
func (c *counts) count(p *pager, from note.Cursor) {
	lag, bucket := p.hub.bus.Head().Position-p.cursor.Position, 0
	for bucket < len(lagBounds) && lag > lagBounds[bucket] {
		bucket++
	}
	if c.pagesByLag[bucket].Add(1); lag > 0 {
		c.lagSum.Add(lag)
	}
	switch {
	case !p.page.Reset || from.Position == 0: // A first snapshot starts nothing over.
	case p.page.Rewound:
		c.rewound.Add(1)
	case from.Position < p.reader.ChangedAt:
		c.accessReset.Add(1)
	default:
		c.pruned.Add(1)
	}
}

// Counts is what a node holds, and what its feed has done since it started.
type Counts struct {
	Notes int
	Pages uint64
	// PagesWithin counts, for some numbers of log rows, the pages that ended at
	// most so far behind the head. LagSum adds up how far all of them did.
	PagesWithin map[float64]uint64
	LagSum      int64
	// Resets is by cause.
	Resets map[string]uint64
}

// Counts returns the present counts.
func (h *Hub) Counts() Counts {
	c := &h.counts
	now := Counts{
		Notes: h.catalog.View().Len(), PagesWithin: map[float64]uint64{}, LagSum: c.lagSum.Load(),
		Resets: map[string]uint64{"rewound": c.rewound.Load(), "access": c.accessReset.Load(), "pruned": c.pruned.Load()},
	}
	for bucket := range c.pagesByLag {
		if now.Pages += c.pagesByLag[bucket].Load(); bucket < len(lagBounds) {
			now.PagesWithin[float64(lagBounds[bucket])] = now.Pages
		}
	}
	return now
}
