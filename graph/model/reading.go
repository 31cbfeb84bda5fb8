package model

import (
	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/hub"
)

// Search and history.
type (
	SearchHit   = hub.Hit
	NoteVersion = hub.Version
)

// A search across hubs.
type (
	SearchResult = federation.SearchResult
	KbFailure    = federation.Failure
)
