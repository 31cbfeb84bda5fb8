package folder

import (
	"context"
	"fmt"
	"strings"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

// The feed does not tell sizes, so the number of notes in a call follows the size
// of those before.
const (
	firstFetchSize = 8
	fetchBytes     = 4 << 20
)

// fetched is a note's present text.
type fetched struct {
	Content string
}

// fetch gets the notes of the first few paths, at least one. A note that has gone
// since the feed named it is nil.
func (s *syncer) fetch(ctx context.Context, paths []string) ([]*fetched, error) {
	for {
		paths = paths[:min(len(paths), s.fetchSize)]
		query, variables := s.fetchQuery(paths)
		var data map[string]*fetched
		err := s.hub.Do(ctx, query, variables, &data)
		if code := note.CodeOf(err); len(paths) > 1 && (code == note.LimitExceeded || code == client.BadAnswer) {
			s.fetchSize = len(paths) / 2
			continue
		}
		if err != nil {
			return nil, err
		}
		notes, bytes := make([]*fetched, len(paths)), 1
		for i := range notes {
			if notes[i] = data[fmt.Sprint("n", i)]; notes[i] != nil {
				bytes += len(notes[i].Content)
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
