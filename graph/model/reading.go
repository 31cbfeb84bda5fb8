package model

import "github.com/notewire/notewire/internal/hub"

// Search and history.
type (
	SearchHit   = hub.Hit
	NoteVersion = hub.Version
)

// SearchResult is what a search found.
type SearchResult struct {
	Hits []*SearchHit
}
