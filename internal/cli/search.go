package cli

import (
	"context"
	"errors"
	"html"
	"strings"

	"github.com/notewire/notewire/internal/client"
)

func init() {
	register(command{name: "search", help: "Find notes by their words.", group: groupNotes, grammar: &searchCommand{}})
}

type searchCommand struct {
	Words []string `arg:"" help:"What to look for."`
	Kb    []string `placeholder:"NAME" help:"Search this remote knowledge base too. Repeatable."`
	Limit int      `short:"n" default:"20" help:"The most hits to show."`
	Output
	Connection
}

type searchHit struct {
	Kb   string `json:"kb,omitempty"`
	Note struct {
		Path  string `json:"path"`
		Title string `json:"title"`
	} `json:"note"`
	Score float64 `json:"score"`
	// Snippet is HTML: escaped text, with <mark> around each hit.
	Snippet string `json:"snippet"`
}

const (
	searchHere = `query($query: String!, $first: Int!) {
		search(query: $query, first: $first) { hits { note { path title } score snippet } } }`
	searchKbsToo = `query($query: String!, $first: Int!, $kbs: [String!]) {
		search(query: $query, first: $first, kbs: $kbs) { hits { kb note { path title } score snippet } failures { kb message } } }`
)

var unmark = strings.NewReplacer("<mark>", "", "</mark>", "")

func (c *searchCommand) Run(ctx context.Context) error {
	query, variables := searchHere, client.Variables{"query": strings.Join(c.Words, " "), "first": c.Limit}
	if len(c.Kb) > 0 {
		query, variables["kbs"] = searchKbsToo, c.Kb
	}
	var data struct {
		Search struct {
			Hits     []searchHit
			Failures []struct{ Kb, Message string }
		}
	}
	if err := c.Client().Do(ctx, query, variables, &data); err != nil {
		return err
	}
	err := printList(c.Output, nil, data.Search.Hits, func(hit searchHit) []string {
		snippet := strings.Join(strings.Fields(html.UnescapeString(unmark.Replace(hit.Snippet))), " ")
		if len(c.Kb) > 0 {
			return []string{hit.Kb, hit.Note.Path, snippet}
		}
		return []string{hit.Note.Path, snippet}
	})
	for _, failure := range data.Search.Failures {
		tell("warning: the kb %s was not searched: %s", failure.Kb, failure.Message)
	}
	switch {
	case err != nil || len(data.Search.Hits) > 0:
		return err
	case len(data.Search.Failures) > 0:
		return errors.New("no hits, but not everything was searched")
	case !c.JSON:
		tell("No hits.")
	}
	return nil
}
