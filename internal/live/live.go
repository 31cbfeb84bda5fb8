// Package live keeps the results of note queries current.
package live

import "github.com/notewire/notewire/internal/hub"

// Queries is one hub's live queries.
type Queries struct{ hub *hub.Hub }

// New returns a hub's live queries.
func New(notes *hub.Hub) *Queries { return &Queries{hub: notes} }
