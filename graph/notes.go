package graph

import (
	"context"

	"github.com/notewire/notewire/graph/exec"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

func (r queryResolver) Note(ctx context.Context, path string, kb *string) (*note.Entry, error) {
	source, err := r.source(ctx, kb)
	if err != nil {
		return nil, err
	}
	return source.Note(ctx, auth.FromContext(ctx), path)
}

func (r queryResolver) Notes(ctx context.Context, filter *note.Filter, where []*note.FieldMatch, orderBy note.Order, first int, after *string) (*hub.List, error) {
	query := hub.ListQuery{Filter: orZero(filter), Where: values(where), Order: orderBy, First: r.pageSize(ctx, "first", first), After: orZero(after)}
	return r.Hub.Notes(ctx, auth.FromContext(ctx), query)
}

func (r queryResolver) Folders(ctx context.Context, parent string) ([]*hub.Folder, error) {
	return pointers(r.Hub.Folders(ctx, auth.FromContext(ctx), parent))
}

func (r mutationResolver) UpdateNotes(ctx context.Context, edits []*note.Edit, idempotencyKey *string) (*hub.UpdateResult, error) {
	return r.Hub.Update(ctx, auth.FromContext(ctx), values(edits), orZero(idempotencyKey))
}

type noteResolver struct{ *Resolver }

// Note returns the resolvers of a note's fields.
func (r *Resolver) Note() exec.NoteResolver { return noteResolver{r} }

func (r noteResolver) Content(ctx context.Context, entry *note.Entry) (string, error) {
	if err := spend(ctx, entry.Size); err != nil {
		return "", err
	}
	if entry.Remote != nil {
		return entry.Remote.Content, nil
	}
	text, err := r.text(ctx, entry)
	if err != nil {
		return "", err
	}
	return text.Content, nil
}

func (r noteResolver) Fields(ctx context.Context, entry *note.Entry) (any, error) {
	if entry.Remote != nil {
		return entry.Remote.Fields, spend(ctx, len(entry.Remote.Fields))
	}
	text, err := r.text(ctx, entry)
	if err != nil {
		return nil, err
	}
	document := text.Document()
	return document.Fields, spend(ctx, len(text.Content)-len(document.Body))
}

func (r noteResolver) Warnings(ctx context.Context, entry *note.Entry) ([]string, error) {
	if entry.Remote != nil {
		return entry.Remote.Warnings, nil
	}
	text, err := r.text(ctx, entry)
	if err != nil {
		return nil, err
	}
	return text.Document().Warnings, nil
}

func (r noteResolver) Actor(ctx context.Context, entry *note.Entry) (*string, error) {
	return actor(ctx, entry.Actor)
}

// actor returns who wrote something, if the caller may know.
func actor(ctx context.Context, name string) (*string, error) {
	reader, err := auth.FromContext(ctx).Reader(ctx)
	if err != nil || !reader.SeesActors() {
		return nil, err
	}
	return orNil(name), nil
}

type noteListResolver struct{}

// NoteList returns the resolvers of a list's fields.
func (*Resolver) NoteList() exec.NoteListResolver { return noteListResolver{} }

func (noteListResolver) TotalCount(_ context.Context, list *hub.List) (int, error) {
	return list.TotalCount(), nil
}
