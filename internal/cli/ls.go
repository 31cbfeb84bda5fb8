package cli

import (
	"context"
	"strings"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

func init() {
	register(command{name: "ls", aliases: []string{"list"}, help: "List notes.", group: groupNotes, grammar: &lsCommand{}})
}

type lsCommand struct {
	Places []string `arg:"" optional:"" name:"folder-or-glob" help:"Folders, paths or globs. Without any, every note."`
	FilterFlags
	Where  []string `sep:"none" placeholder:"FIELD=VALUE" help:"Only notes whose front matter has this value. FIELD alone asks that it is there, !FIELD that it is not. Repeatable."`
	Newest bool     `help:"The last changed first, not by path."`
	Limit  uint     `short:"n" placeholder:"N" help:"Stop after this many notes."`
	Long   bool     `short:"l" help:"Show the time, type and title too."`
	Output
	Connection
}

func (c *lsCommand) Run(ctx context.Context) error {
	where, err := parseConditions(c.Where)
	if err != nil {
		return err
	}
	listing := client.Listing{Filter: c.Filter(), Where: where, Fields: noteListFields(c.Output, c.Long)}
	for _, place := range c.Places {
		listing.Filter.IncludePatterns = append(listing.Filter.IncludePatterns, placeGlobs(place)...)
	}
	if c.Newest {
		listing.OrderBy = note.Newest
	}
	hub := c.Client()
	count, err := printNotes(c.Output, c.Long, c.Limit, func(first int, after string) (client.NoteList, error) {
		listing.First, listing.After = first, after
		return hub.Notes(ctx, listing)
	})
	if err == nil && count == 0 && !c.JSON {
		tell("No notes.")
	}
	return err
}

// placeGlobs reads an argument as a glob if it has a star, and else as the plain
// name of a note or folder, brackets and all.
func placeGlobs(place string) []string {
	place = strings.TrimPrefix(strings.TrimSuffix(place, "/"), "./")
	if place == "." {
		return []string{"**"}
	}
	if strings.Contains(place, "*") {
		return []string{place}
	}
	return []string{note.EscapeGlob(place), note.EscapeGlob(place) + "/**"}
}

// noteListFields selects no more than printNotes shows.
func noteListFields(out Output, long bool) string {
	switch {
	case out.JSON:
		return client.SummaryFields
	case long:
		return "path updatedAt type title"
	}
	return "path"
}

// printNotes prints a list page by page, up to limit notes unless that is zero,
// and returns their number.
func printNotes(out Output, long bool, limit uint, fetch func(first int, after string) (client.NoteList, error)) (count uint, err error) {
	first, after := uint(note.DefaultLimits().MaxPageRows), ""
	for {
		if limit > 0 {
			first = min(first, limit-count)
		}
		list, err := fetch(int(first), after)
		if client.PassedLimit(err, "max-page-rows") && first > 1 {
			first /= 2
			continue
		}
		if err != nil {
			return count, err
		}
		summaries := make([]client.Summary, len(list.Notes))
		for i := range list.Notes {
			summaries[i] = list.Notes[i].Summary
		}
		err = printList(out, nil, summaries, func(n client.Summary) []string {
			if long {
				return []string{n.Path, formatTime(n.UpdatedAt), n.Type, n.Title}
			}
			return []string{n.Path}
		})
		count += uint(len(summaries))
		if err != nil || !list.HasMore || limit > 0 && count >= limit {
			return count, err
		}
		after = list.EndCursor
	}
}
