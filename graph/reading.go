package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/graph/exec"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

// What work counts as, in bytes of the allowance.
const (
	// A field of a note in a list of links, whose length the query's cost could not foresee.
	listedBytes = 128
	// A list of backlinks or versions is a query of its own.
	lookupBytes = 2 << 10
)

func (r queryResolver) Search(ctx context.Context, query string, first int, kbs []string) (result *federation.SearchResult, err error) {
	_, err = spendOnHits(ctx, func() ([]*hub.Hit, error) {
		if result, err = r.Resolver.Kbs.Search(ctx, auth.FromContext(ctx), query, r.pageSize(ctx, "first", first), kbs, selectedDetail(ctx)); err != nil {
			return nil, err
		}
		return result.Hits, nil
	})
	return result, err
}

func (r queryResolver) SimilarNotes(ctx context.Context, path string, first int, kb *string) ([]*hub.Hit, error) {
	source, err := r.source(ctx, kb)
	if err != nil {
		return nil, err
	}
	return spendOnHits(ctx, func() ([]*hub.Hit, error) {
		return source.Similar(ctx, auth.FromContext(ctx), path, r.pageSize(ctx, "first", first))
	})
}

func spendOnHits(ctx context.Context, find func() ([]*hub.Hit, error)) ([]*hub.Hit, error) {
	// A search may go through the whole index.
	if err := spendShare(ctx, 32); err != nil {
		return nil, err
	}
	hits, err := find()
	if err != nil {
		return nil, err
	}
	bytes := 0
	for _, hit := range hits {
		bytes += len(hit.Snippet)
	}
	return hits, spend(ctx, bytes)
}

func (r noteResolver) HTML(ctx context.Context, entry *note.Entry) (string, error) {
	if entry.Remote != nil {
		return entry.Remote.HTML, spend(ctx, len(entry.Remote.HTML))
	}
	if err := spend(ctx, entry.Size); err != nil {
		return "", err
	}
	html, read, err := r.Hub.HTML(ctx, auth.FromContext(ctx), entry)
	if err != nil {
		return "", err
	}
	return html, spend(ctx, max(len(html), read)-entry.Size)
}

func (r noteResolver) Links(ctx context.Context, entry *note.Entry) ([]*note.Entry, error) {
	return spendOnList(ctx, entry.Size, func() ([]*note.Entry, error) {
		if entry.Remote != nil {
			return entry.Remote.Links, nil
		}
		return r.Hub.Links(ctx, auth.FromContext(ctx), entry)
	})
}

func (r noteResolver) Backlinks(ctx context.Context, entry *note.Entry) ([]*note.Entry, error) {
	return spendOnList(ctx, lookupBytes, func() ([]*note.Entry, error) {
		if entry.Remote != nil {
			return entry.Remote.Backlinks, nil
		}
		return r.Hub.Backlinks(ctx, auth.FromContext(ctx), entry)
	})
}

func (r noteResolver) Versions(ctx context.Context, entry *note.Entry, first int) ([]*hub.Version, error) {
	if entry.Remote != nil {
		return nil, nil
	}
	return spendOnList(ctx, lookupBytes, func() ([]*hub.Version, error) {
		return r.Hub.Versions(ctx, auth.FromContext(ctx), entry, r.pageSize(ctx, "first", first))
	})
}

// spendShare charges for work that one answer may do only so many times.
func spendShare(ctx context.Context, times int) error {
	return spend(ctx, ctx.Value(allowanceKey{}).(*allowance).limit/times)
}

// spendOnList charges for the work of finding a list, and then for its length.
func spendOnList[T any](ctx context.Context, work int, find func() ([]T, error)) ([]T, error) {
	if err := spend(ctx, work); err != nil {
		return nil, err
	}
	list, err := find()
	if err != nil {
		return nil, err
	}
	fields := len(graphql.CollectFieldsCtx(ctx, nil))
	return list, spend(ctx, len(list)*fields*listedBytes)
}

type noteVersionResolver struct{ *Resolver }

// NoteVersion returns the resolvers of a version's fields.
func (r *Resolver) NoteVersion() exec.NoteVersionResolver { return noteVersionResolver{r} }

func (r noteVersionResolver) Content(ctx context.Context, version *hub.Version) (string, error) {
	return noteResolver(r).Content(ctx, version.Entry)
}

func (r noteVersionResolver) Actor(ctx context.Context, version *hub.Version) (*string, error) {
	return actor(ctx, version.Entry.Actor)
}

type searchResultResolver struct{}

// SearchResult returns the resolvers of a search's fields.
func (*Resolver) SearchResult() exec.SearchResultResolver { return searchResultResolver{} }

func (searchResultResolver) Hits(_ context.Context, result *federation.SearchResult) ([]*hub.Hit, error) {
	return result.Hits, nil
}
