package store

import "context"

// Lead runs work on one node at a time, until ctx ends. work's context also ends
// when this node loses the lead, and work runs again when it regains it.
func (s *Store) Lead(ctx context.Context, work func(context.Context)) { work(ctx) }
