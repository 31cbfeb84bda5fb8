// Package watch stores subscriptions that outlive connections, and delivers their fires.
package watch

import (
	"context"

	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/store"
)

// Service is one hub's watches.
type Service struct{}

// New returns a hub's watches.
func New(*store.Store, *auth.Service, *hub.Hub, *federation.Kbs) *Service { return &Service{} }

// Run evaluates and delivers until ctx ends.
func (s *Service) Run(context.Context) {}
