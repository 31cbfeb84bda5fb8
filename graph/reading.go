package graph

import (
	"context"
	"math"
	"slices"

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
	read := 0
	html, err := r.Hub.HTML(ctx, auth.FromContext(ctx), entry, func(bytes int) error {
		if err := spend(ctx, bytes); err != nil {
			return err
		}
		// Embeds make one page, so many small ones count as a large note.
		read += bytes
		return awaitTurnFor(ctx, read)
	})
	if err != nil {
		return "", err
	}
	return html, spend(ctx, max(0, len(html)-read))
}

func (r noteResolver) Links(ctx context.Context, entry *note.Entry) ([]*note.Entry, error) {
	return spendOnList(ctx, entry.Size, func() ([]*note.Entry, error) {
		if entry.Remote != nil {
			return entry.Remote.Links, nil
		}
		return r.Hub.Links(ctx, auth.FromContext(ctx), entry)
	})
}

func (r noteResolver) Backlinks(ctx context.Context, entry *note.Entry, first *int, after *string) ([]*note.Entry, error) {
	most := math.MaxInt
	if first != nil {
		if err := r.Hub.Limits().CheckRows("first", *first); err != nil {
			return nil, err
		}
		most = *first
	}
	return spendOnList(ctx, lookupBytes, func() ([]*note.Entry, error) {
		if entry.Remote != nil {
			later := slices.DeleteFunc(slices.Clone(entry.Remote.Backlinks), func(source *note.Entry) bool { return source.Path <= orZero(after) })
			return later[:min(len(later), most)], nil
		}
		return r.Hub.Backlinks(ctx, auth.FromContext(ctx), entry, most, orZero(after))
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
