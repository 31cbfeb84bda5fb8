package graph

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

// sameForEveryone lists the fields whose value follows from the page alone. Any
// other field is taken to depend on the reader and on the moment.
var sameForEveryone = map[string][]string{
	"ChangePage": {"changes", "nextCursor", "hasMore", "reset", "rewound"},
	"Change":     {"event", "path", "previousPath", "versionId", "hash", "at", "note"},
	"NoteList":   {"notes", "totalCount", "endCursor", "hasMore"},
	"Note":       {"id", "path", "title", "content", "hash", "versionId", "updatedAt", "type", "subgraphs", "fields", "warnings"},
}

// sharing makes the keys under which a subscription's events share their bytes
// with those of others.
type sharing struct {
	hub     *hub.Hub
	session *auth.Session
	// selection is a digest of what is selected, with variables filled in. The root
	// field's arguments are left out: they choose the page, not how it is written.
	selection [sha256.Size]byte
	// personal is set if a selected field depends on the reader.
	personal bool
	withNote bool
}

func (r *Resolver) sharing(ctx context.Context) sharing {
	s := sharing{hub: r.Hub, session: auth.FromContext(ctx)}
	root, digest := graphql.GetFieldContext(ctx).Field, sha256.New()
	fmt.Fprintf(digest, "%s:%s", root.Alias, root.Name)
	s.read(digest, root.Selections, graphql.GetOperationContext(ctx).Variables)
	digest.Sum(s.selection[:0])
	return s
}

func (s *sharing) read(digest hash.Hash, selections ast.SelectionSet, variables map[string]any) {
	writeArguments := func(arguments ast.ArgumentList) {
		for _, argument := range arguments {
			value, _ := argument.Value.Value(variables)
			fmt.Fprintf(digest, "(%s:%#v)", argument.Name, value)
		}
	}
	for _, selection := range selections {
		var directives ast.DirectiveList
		var inner ast.SelectionSet
		switch selected := selection.(type) {
		case *ast.Field:
			fmt.Fprintf(digest, " %s:%s", selected.Alias, selected.Name)
			writeArguments(selected.Arguments)
			directives, inner = selected.Directives, selected.SelectionSet
			s.withNote = s.withNote || selected.Name == "note"
			s.personal = s.personal || selected.Name != "__typename" && !slices.Contains(sameForEveryone[selected.ObjectDefinition.Name], selected.Name)
		case *ast.InlineFragment:
			fmt.Fprintf(digest, " ...%s", selected.TypeCondition)
			directives, inner = selected.Directives, selected.SelectionSet
		case *ast.FragmentSpread:
			fmt.Fprintf(digest, " ...%s %s", selected.Name, selected.Definition.TypeCondition)
			directives, inner = selected.Directives, selected.Definition.SelectionSet
		}
		for _, directive := range directives {
			fmt.Fprintf(digest, "@%s", directive.Name)
			writeArguments(directive.Arguments)
		}
		fmt.Fprint(digest, "{")
		s.read(digest, inner, variables)
		fmt.Fprint(digest, "}")
	}
}

// prefix starts a key. What follows must name the event's value.
func (s *sharing) prefix(ctx context.Context, key []byte) ([]byte, error) {
	key = append(key, s.selection[:]...)
	if !s.personal {
		return key, nil
	}
	head := s.hub.Head()
	reader, err := s.session.Reader(ctx)
	if err != nil {
		return key, err
	}
	return binary.AppendVarint(appendText(key, reader.Fingerprint()), head.Position), nil
}

// pageKey names a page by its flags, and its visible changes or the fetch that brought them.
func (s *sharing) pageKey(ctx context.Context, key []byte, page *note.Page) ([]byte, error) {
	key, err := s.prefix(ctx, key)
	key = append(appendText(key, page.NextCursor), bit(page.HasMore), bit(page.Reset), bit(page.Rewound))
	if key = binary.AppendUvarint(key, page.Fetch); page.Fetch != 0 {
		return key, err
	}
	for i := range page.Changes {
		change := &page.Changes[i]
		if key = append(key, change.Event[0]); change.Version == nil {
			key = appendText(key, change.Path)
			continue
		}
		key = binary.AppendUvarint(key, uint64(change.Version.Version))
		if s.withNote {
			var now int64
			if change.Note != nil {
				now = change.Note.Version
			}
			key = binary.AppendUvarint(key, uint64(now))
		}
	}
	return key, err
}

func appendText(key []byte, text string) []byte {
	return append(binary.AppendUvarint(key, uint64(len(text))), text...)
}

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}
