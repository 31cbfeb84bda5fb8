// Package watch stores subscriptions that outlive connections, and delivers their fires.
//
// Its invariant: every change up to a watch's checkpoint is in exactly one
// stored fire, or is of no concern to the watch. The fire and the checkpoint are
// written in one transaction, and only on top of the revision that they were
// made from. So neither a crash nor a second evaluator loses or doubles a fire.
// All else that the evaluator holds can be thrown away and read again.
package watch

import (
	"context"
	"net/http"
	"sync/atomic"

	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/store"
)

// Service is one hub's watches.
type Service struct {
	store  *store.Store
	auth   *auth.Service
	hub    *hub.Hub
	kbs    *federation.Kbs
	client *http.Client

	delivered, skipped, retried, failed atomic.Int64
}

// New returns a hub's watches.
func New(db *store.Store, credentials *auth.Service, notes *hub.Hub, kbs *federation.Kbs) *Service {
	return &Service{store: db, auth: credentials, hub: notes, kbs: kbs, client: newClient()}
}

// Run evaluates and delivers, on one node at a time, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	defer s.client.CloseIdleConnections()
	s.store.Lead(ctx, s.lead)
}

// Deliveries counts this node's delivery attempts so far, by outcome.
func (s *Service) Deliveries() map[string]int64 {
	return map[string]int64{"delivered": s.delivered.Load(), "skipped": s.skipped.Load(), "retried": s.retried.Load(), "failed": s.failed.Load()}
}

// Backlog counts the pending fires of all watches.
func (s *Service) Backlog(ctx context.Context) (int, error) {
	pending, err := s.store.Reader(ctx).WatchesWithPendingFires()
	return len(pending), err
}
