package mcp

import (
	"context"
	"html"
	"strings"

	"github.com/notewire/notewire/internal/hub"
)

// A kb's snippets and messages are as long as it likes.
const snippetBytes = 1000

var unmark = strings.NewReplacer("<mark>", "", "</mark>", "")

type searchArguments struct {
	Query string   `json:"query" jsonschema:"The words to look for."`
	First int      `json:"first,omitempty" jsonschema:"The most hits to return; 10 by default."`
	Kbs   []string `json:"kbs,omitempty" jsonschema:"Remote knowledge bases from list_kbs, to search as well as this hub."`
}

type hit struct {
	Kb *string `json:"kb,omitempty" jsonschema:"The remote knowledge base that has the note."`
	summary
	Snippet string `json:"snippet"`
}

type kbFailure struct {
	Kb      string `json:"kb"`
	Message string `json:"message"`
}

type hitsResult struct {
	Hits     []hit       `json:"hits" jsonschema:"Best first."`
	Omitted  int         `json:"omitted,omitempty" jsonschema:"How many weaker hits do not fit here."`
	Failures []kbFailure `json:"failures,omitempty" jsonschema:"The kbs that could not be searched."`
}

func describeHits(found []*hub.Hit) hitsResult {
	hits := make([]hit, len(found))
	for i, h := range found {
		hits[i] = hit{Kb: h.Kb, summary: summarise(h.Note)}
		hits[i].Snippet, _ = clip(html.UnescapeString(unmark.Replace(h.Snippet)), snippetBytes)
	}
	shown := fitting(hits)
	return hitsResult{Hits: hits[:shown], Omitted: len(hits) - shown}
}

func (c caller) search(ctx context.Context, in searchArguments) (hitsResult, error) {
	found, err := c.kbs.Search(ctx, c.session, in.Query, c.rows(in.First, 10), in.Kbs, nil)
	if err != nil {
		return hitsResult{}, err
	}
	out := describeHits(found.Hits)
	for _, failed := range found.Failures {
		message, _ := clip(failed.Message, snippetBytes)
		out.Failures = append(out.Failures, kbFailure{Kb: failed.Kb, Message: message})
	}
	return out, nil
}

type similarArguments struct {
	Path  string `json:"path"`
	First int    `json:"first,omitempty" jsonschema:"The most hits to return; 5 by default."`
	Kb    string `json:"kb,omitempty"`
}

func (c caller) similarNotes(ctx context.Context, in similarArguments) (hitsResult, error) {
	source, err := c.kbs.Source(ctx, c.session, in.Kb, nil)
	if err != nil {
		return hitsResult{}, err
	}
	found, err := source.Similar(ctx, c.session, in.Path, c.rows(in.First, 5))
	return describeHits(found), err
}
