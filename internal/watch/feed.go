package watch

import (
	"context"
	"slices"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// A kb with default limits takes this page size too.
const pageRows = 500

func (s *Service) feedQuery(w *store.Watch, cursor string) hub.FeedQuery {
	return hub.FeedQuery{Cursor: cursor, From: note.Now, Filter: w.Filter, Limit: min(pageRows, s.hub.Limits().MaxPageRows)}
}

// page reads one page of a watch's feed.
func (s *Service) page(ctx context.Context, owner *auth.Session, w *store.Watch, cursor string) (*note.Page, error) {
	source, err := s.kbs.Source(ctx, owner, w.Kb, nil)
	if err != nil {
		return nil, err
	}
	return source.Changes(ctx, owner, s.feedQuery(w, cursor), 0)
}

// follow follows a watch's feed from its checkpoint.
func (s *Service) follow(ctx context.Context, owner *auth.Session, w *store.Watch, wake func()) (hub.Feed, error) {
	source, err := s.kbs.Source(ctx, owner, w.Kb, nil)
	if err != nil {
		return nil, err
	}
	return source.Follow(owner, s.feedQuery(w, w.Checkpoint), wake)
}

func isQuery(w *store.Watch) bool { return len(w.Where) > 0 }

// wants reports whether a watch's events include a change's.
func wants(w *store.Watch, change note.Change) bool {
	return len(w.Events) == 0 || slices.Contains(w.Events, change.Event)
}
