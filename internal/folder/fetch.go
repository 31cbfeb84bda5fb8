package folder

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

const (
	// The feed does not tell sizes, so the number of notes in a call follows the size
	// of those before.
	firstFetchSize = 8
	fetchBytes     = 4 << 20
	// A request to a kb costs about as much as this many bytes of an answer.
	requestBytes = 64 << 10
)

// fetched is a note's present text, unless it has gone since the feed named it.
type fetched struct {
	path, text string
	gone       bool
}

// fetch hands the notes of these paths to take, at most draftsAtOnce at a time.
func (s *syncer) fetch(ctx context.Context, paths []string, take func([]fetched) error) (err error) {
	if s.options.Kb != "" && len(paths) > firstFetchSize {
		paths, err = s.fetchFromFeed(ctx, paths, take)
	}
	for err == nil && len(paths) > 0 {
		var notes []fetched
		if notes, err = s.fetchByPath(ctx, paths); err == nil {
			paths, err = paths[len(notes):], take(notes)
		}
	}
	return err
}

// fetchFromFeed reads the feed again, with its notes, since the hub asks a kb for
// each path in a request of its own. It stops once that would have been cheaper,
// and returns the paths that it has not met.
func (s *syncer) fetchFromFeed(ctx context.Context, paths []string, take func([]fetched) error) (rest []string, err error) {
	wanted := make(map[string]bool, len(paths))
	for _, path := range paths {
		wanted[path] = true
	}
	feed := s.feed()
	feed.Cursor, feed.Fields = s.caughtUpFrom, "event path note { path content }"
	if 4*len(paths) > len(s.records) {
		feed.Cursor = "" // a snapshot, which has each note once
	}
	for wasted, more := 0, true; more && wasted < len(wanted)*requestBytes; wasted += requestBytes {
		page, err := s.hub.ChangesSince(ctx, feed, 0)
		if err != nil {
			break // Asking by path gets past a page that is too large, and reports anything else.
		}
		var notes []fetched
		for _, change := range page.Changes {
			if change.Note == nil {
				continue
			}
			if path, selected := s.selection.local(change.Note.Path); selected && wanted[path] {
				delete(wanted, path)
				notes = append(notes, fetched{path: path, text: change.Note.Content})
			} else {
				wasted += len(change.Note.Content)
			}
		}
		for some := range slices.Chunk(notes, draftsAtOnce) {
			if err := take(some); err != nil {
				return nil, err
			}
		}
		feed.Cursor, more = page.NextCursor, page.HasMore
		wasted = max(0, wasted-len(notes)*requestBytes)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !wanted[path] }), nil
}

// fetchByPath gets the notes of the first few paths, at least one.
func (s *syncer) fetchByPath(ctx context.Context, paths []string) ([]fetched, error) {
	for {
		paths = paths[:min(len(paths), s.fetchSize)]
		query, variables := s.fetchQuery(paths)
		var data map[string]*struct{ Content string }
		err := s.hub.Do(ctx, query, variables, &data)
		if code := note.CodeOf(err); len(paths) > 1 && (code == note.LimitExceeded || code == client.BadAnswer) {
			s.fetchSize = len(paths) / 2
			continue
		}
		if err != nil {
			return nil, err
		}
		notes, bytes := make([]fetched, len(paths)), 1
		for i, path := range paths {
			found := data[fmt.Sprint("n", i)]
			if notes[i] = (fetched{path: path, gone: found == nil}); found != nil {
				notes[i].text = found.Content
				bytes += len(found.Content)
			}
		}
		s.fetchSize = max(1, min(2*s.fetchSize, draftsAtOnce, int(int64(len(paths))*fetchBytes/int64(bytes))))
		return notes, nil
	}
}

func (s *syncer) fetchQuery(paths []string) (string, client.Variables) {
	var declarations, fields strings.Builder
	variables, kb := client.Variables{}, ""
	if s.options.Kb != "" {
		declarations.WriteString("$kb: String ")
		variables["kb"], kb = s.options.Kb, ", kb: $kb"
	}
	for i, path := range paths {
		variables[fmt.Sprint("p", i)] = s.selection.prefix + path
		fmt.Fprintf(&declarations, "$p%d: String! ", i)
		fmt.Fprintf(&fields, "n%d: note(path: $p%d%s) { content } ", i, i, kb)
	}
	return "query(" + declarations.String() + ") { " + fields.String() + "}", variables
}
