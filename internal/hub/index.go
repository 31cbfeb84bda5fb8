package hub

import "context"

// index follows the log into the search index.
type index struct{}

// RunIndex keeps the search index near the head until ctx ends.
func (h *Hub) RunIndex(context.Context) {}
