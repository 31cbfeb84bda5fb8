package search

import (
	"container/heap"

	"github.com/notewire/notewire/note"
)

// Ranked is a note and how well it fits.
type Ranked struct {
	Note  *note.Entry
	Score float64
}

// Ranking gives notes best first. It is a heap, since a page needs few of them in order.
type Ranking struct{ left bestFirst }

func newRanking(ranked []Ranked) Ranking {
	r := Ranking{ranked}
	heap.Init(&r.left)
	return r
}

// Len counts the notes that are left.
func (r *Ranking) Len() int { return len(r.left) }

// Next takes the best of them.
func (r *Ranking) Next() Ranked { return heap.Pop(&r.left).(Ranked) }

type bestFirst []Ranked

func (h bestFirst) Len() int      { return len(h) }
func (h bestFirst) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *bestFirst) Push(r any)   { *h = append(*h, r.(Ranked)) }

func (h bestFirst) Less(i, j int) bool {
	return h[i].Score > h[j].Score || h[i].Score == h[j].Score && h[i].Note.Version > h[j].Note.Version
}

func (h *bestFirst) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
