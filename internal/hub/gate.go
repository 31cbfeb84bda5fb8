package hub

import (
	"context"
	"iter"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/catalog"
	"github.com/notewire/notewire/note"
)

// admit returns the caller's access at this moment. It turns away an anonymous
// caller where nothing is public.
func admit(ctx context.Context, session *auth.Session) (*acl.Reader, error) {
	reader, err := session.Reader(ctx)
	if err == nil && reader.Class == acl.Anonymous && reader.Public.ReadsNothing() {
		return nil, note.Errorf(note.Unauthenticated, "this hub has no public notes; sign in, or send a credential as Authorization: Bearer")
	}
	return reader, err
}

// gate is the notes and one reader's access, both of one moment. Every read
// outside the feed goes through it.
type gate struct {
	view   *catalog.View
	reader *acl.Reader
}

func (h *Hub) gate(ctx context.Context, session *auth.Session) (gate, error) {
	for {
		view := h.catalog.View()
		reader, err := admit(ctx, session)
		if err != nil || reader.ChangedAt <= view.Position {
			return gate{view, reader}, err
		}
		// A new grant must not be applied to notes from before it.
		if err := h.store.CatchUp(ctx); err != nil {
			return gate{}, err
		}
	}
}

// pass returns the entry if it is readable, and nil otherwise.
func (g gate) pass(entry *note.Entry) *note.Entry {
	if entry == nil || !g.reader.CanRead(&entry.State) {
		return nil
	}
	return entry
}

// readable yields the entries that pass.
func (g gate) readable(entries iter.Seq[*note.Entry]) iter.Seq[*note.Entry] {
	return func(yield func(*note.Entry) bool) {
		for entry := range entries {
			if g.pass(entry) != nil && !yield(entry) {
				return
			}
		}
	}
}

// Note returns the note at a path. It is nil if there is none that the caller may read.
func (h *Hub) Note(ctx context.Context, session *auth.Session, path string) (*note.Entry, error) {
	g, err := h.gate(ctx, session)
	if err != nil {
		return nil, err
	}
	if path, err = note.CleanPath(path, h.limits); err != nil {
		return nil, err
	}
	return g.pass(g.view.At(path)), nil
}
