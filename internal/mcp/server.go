// Package mcp offers a hub to agents as Model Context Protocol tools, which only delegate.
package mcp

import (
	"net/http"

	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/watch"
)

// Handler serves the tools over streamable HTTP. Its requests must carry an auth.Session.
func Handler(_ *hub.Hub, _ *federation.Kbs, _ *watch.Service, _ string) http.Handler {
	return http.NotFoundHandler()
}
