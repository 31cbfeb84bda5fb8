package federation

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/microcosm-cc/bluemonday"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

// Someone is waiting for a search, so a kb that is slow with its body is given up on early.
const searchTimeout = 4 * time.Second

const longestSnippet = 16 << 10

var snippetPolicy = bluemonday.NewPolicy().AllowElements("mark")

// SearchResult is the hits of several hubs, and the kbs that gave none because they failed.
type SearchResult struct {
	Hits     []*hub.Hit
	Failures []Failure
}

// Failure is why a kb is missing from a search.
type Failure struct {
	Kb, Message string
}

// Search searches this hub and the named kbs at once. Scores of different hubs
// cannot be compared, so hits are merged by their rank on their own hub.
func (k *Kbs) Search(ctx context.Context, session *auth.Session, query string, first int, names []string, detail *Detail) (*SearchResult, error) {
	remotes, err := k.remotes(ctx, session, names, detail)
	if err != nil {
		return nil, err
	}
	remoteCtx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	ranked, failures := make([][]*hub.Hit, 1+len(remotes)), make([]error, len(remotes))
	var searches sync.WaitGroup
	for i, r := range remotes {
		searches.Go(func() { ranked[1+i], failures[i] = r.search(remoteCtx, session, query, first) })
	}
	if ranked[0], err = k.hub.Search(ctx, session, query, first); err != nil {
		return nil, err
	}
	searches.Wait()
	result := &SearchResult{}
	for i, err := range failures {
		if errors.Is(err, context.DeadlineExceeded) {
			err = note.Errorf(note.KbUnavailable, "the kb %q took over %v to answer; try again later", remotes[i].name, searchTimeout)
		}
		if note.CodeOf(err) == note.Unauthenticated {
			return nil, err
		}
		if err != nil {
			result.Failures = append(result.Failures, Failure{Kb: remotes[i].name, Message: err.Error()})
		}
	}
	for rank := 0; rank < first && len(result.Hits) < first; rank++ {
		for _, hits := range ranked {
			if rank < len(hits) && len(result.Hits) < first {
				result.Hits = append(result.Hits, hits[rank])
			}
		}
	}
	return result, nil
}

// remotes returns the named kbs, each once. One that the caller may not use fails the whole.
func (k *Kbs) remotes(ctx context.Context, session *auth.Session, names []string, detail *Detail) ([]remote, error) {
	limits := k.hub.Limits()
	if err := note.CheckLimit("the number of kbs", len(names), limits.MaxPatterns, "max-patterns"); err != nil {
		return nil, err
	}
	var remotes []remote
	for _, name := range names {
		source, err := k.Source(ctx, session, name, detail)
		if err != nil {
			return nil, err
		}
		if r, isKb := source.(remote); isKb && !slices.Contains(remotes, r) {
			remotes = append(remotes, r)
		}
	}
	return remotes, nil
}

func (r remote) search(ctx context.Context, session *auth.Session, words string, first int) ([]*hub.Hit, error) {
	query := "query($query: String!, $first: Int!) { search(query: $query, first: $first) { hits " + r.hitSelection() + " } }"
	return r.hits(ctx, session, query, client.Variables{"query": words, "first": first}, first, func(raw json.RawMessage) (json.RawMessage, error) {
		var result struct{ Hits json.RawMessage }
		err := json.Unmarshal(raw, &result)
		return result.Hits, err
	})
}

func (r remote) Similar(ctx context.Context, session *auth.Session, path string, first int) ([]*hub.Hit, error) {
	path, err := note.CleanPath(path, r.hub.Limits())
	if err != nil {
		return nil, err
	}
	query := "query($path: String!, $first: Int!) { similarNotes(path: $path, first: $first) " + r.hitSelection() + " }"
	return r.hits(ctx, session, query, client.Variables{"path": path, "first": first}, first, func(raw json.RawMessage) (json.RawMessage, error) { return raw, nil })
}

func (r remote) hitSelection() string {
	return "{ score snippet note " + r.noteDetail().selection() + " }"
}

// hits runs a query, and decodes the list that unwrap finds in its answer.
func (r remote) hits(ctx context.Context, session *auth.Session, query string, variables client.Variables, first int, unwrap func(json.RawMessage) (json.RawMessage, error)) ([]*hub.Hit, error) {
	if err := r.hub.Limits().CheckRows("first", first); err != nil {
		return nil, err
	}
	return guarded(ctx, r, session, func(l link) ([]*hub.Hit, error) {
		return call(ctx, l, question[[]*hub.Hit]{query, variables, func(d decoder, raw json.RawMessage) ([]*hub.Hit, error) {
			raw, err := unwrap(raw)
			if err != nil {
				return nil, err
			}
			return list(raw, first, func(element json.RawMessage) (*hub.Hit, error) { return r.hit(d, element) })
		}})
	})
}

func (r remote) hit(d decoder, raw json.RawMessage) (*hub.Hit, error) {
	var sent struct {
		Score   float64
		Snippet string
		Note    json.RawMessage
	}
	if err := json.Unmarshal(raw, &sent); err != nil {
		return nil, err
	}
	if len(sent.Snippet) > longestSnippet {
		return nil, fmt.Errorf("a snippet is over %d bytes", longestSnippet)
	}
	entry, err := d.note(sent.Note, r.noteDetail())
	return &hub.Hit{Kb: &r.name, Note: entry, Score: sent.Score, Snippet: snippetPolicy.Sanitize(sent.Snippet)}, err
}
