package cli

import (
	"context"
	"encoding/json"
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
	listing := client.Listing{Filter: c.Filter(), Fields: noteListFields(c.Output, c.Long)}
	for _, place := range c.Places {
		listing.Filter.IncludePatterns = append(listing.Filter.IncludePatterns, placeGlobs(place)...)
	}
	for _, text := range c.Where {
		match, err := parseWhere(text)
		if err != nil {
			return err
		}
		listing.Where = append(listing.Where, match)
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

// parseWhere reads FIELD=VALUE, FIELD or !FIELD. As in front matter, 3 is a
// number and true a boolean unless they are quoted.
func parseWhere(text string) (note.FieldMatch, error) {
	field, value, hasValue := strings.Cut(text, "=")
	field, absent := strings.CutPrefix(strings.TrimSpace(field), "!")
	value = strings.TrimSpace(value)
	switch {
	case field == "" || strings.ContainsAny(field, "!<>") || hasValue && (absent || strings.HasPrefix(value, "=")):
		return note.FieldMatch{}, usagef("--where %q is none of FIELD=VALUE, FIELD and !FIELD", text)
	case !hasValue:
		return note.FieldMatch{Field: field, Exists: new(!absent)}, nil
	case value != "null" && json.Valid([]byte(value)):
		return note.FieldMatch{Field: field, Equals: json.RawMessage(value)}, nil
	}
	return note.FieldMatch{Field: field, Equals: value}, nil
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
