package folder

import (
	"context"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

// Hub is what this package needs of a *client.Client.
type Hub interface {
	Viewer(ctx context.Context) (client.Viewer, error)
	ChangesSince(ctx context.Context, feed client.Feed, wait time.Duration) (client.Page, error)
	Follow(ctx context.Context, following client.Following, handle func(client.Page) error) error
	Notes(ctx context.Context, listing client.Listing) (client.NoteList, error)
	UpdateNotes(ctx context.Context, update client.Update) (client.UpdateResult, error)
	Do(ctx context.Context, query string, variables client.Variables, result any) error
}

// A batch is small enough to keep both sides' memory low and the hub's other
// writers moving, and large enough to spread the cost of a commit.
const (
	batchEdits = 250
	batchBytes = 1 << 20
)

// write is an edit, and what to do once the hub has taken or refused it.
type write struct {
	edit    note.Edit
	taken   func()
	refused func(error)
}

// batch sends edits to the hub in bounded groups.
type batch struct {
	hub Hub
	// before runs ahead of each group, and changed after it.
	before  func() error
	changed func([]client.Change)

	writes []write
	bytes  int
}

func (b *batch) add(ctx context.Context, w write) error {
	size := 0
	if w.edit.Upsert != nil {
		size = len(w.edit.Upsert.Content)
	}
	if len(b.writes) == batchEdits || b.bytes+size > batchBytes {
		if err := b.flush(ctx); err != nil {
			return err
		}
	}
	b.writes, b.bytes = append(b.writes, w), b.bytes+size
	return nil
}

func (b *batch) flush(ctx context.Context) error {
	writes := b.writes
	b.writes, b.bytes = nil, 0
	if len(writes) == 0 {
		return nil
	}
	if b.before != nil {
		if err := b.before(); err != nil {
			return err
		}
	}
	return b.send(ctx, writes)
}

// send halves a group that the hub refuses, until the edits at fault stand alone.
func (b *batch) send(ctx context.Context, writes []write) error {
	update := client.Update{Fields: "event path", Edits: make([]note.Edit, len(writes))}
	for i, w := range writes {
		update.Edits[i] = w.edit
	}
	result, err := b.hub.UpdateNotes(ctx, update)
	switch {
	case err == nil:
		if b.changed != nil {
			b.changed(result.Changes)
		}
		for _, w := range writes {
			w.taken()
		}
		return nil
	case !blamesAnEdit(err):
		return err
	case len(writes) == 1:
		writes[0].refused(err)
		return nil
	}
	if err := b.send(ctx, writes[:len(writes)/2]); err != nil {
		return err
	}
	return b.send(ctx, writes[len(writes)/2:])
}

func blamesAnEdit(err error) bool {
	switch note.CodeOf(err) {
	case note.BadInput, note.BadPath, note.NotFound, note.Conflict, note.PathConflict,
		note.SchemaViolation, note.Forbidden, note.LimitExceeded:
		return true
	default:
		return false
	}
}
