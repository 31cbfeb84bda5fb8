package hub

import (
	"context"
	"encoding/json"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// UpdateResult is what a write did.
type UpdateResult struct {
	Cursor  string
	Changes []note.Change
}

// Update applies all of the edits or none, and returns once they are on disk.
// A key, unless empty, makes a repeat of the call return the first result.
func (h *Hub) Update(ctx context.Context, session *auth.Session, edits []note.Edit, key string) (*UpdateResult, error) {
	if err := note.CheckLimit("the number of edits", len(edits), h.limits.MaxEdits, "max-edits"); err != nil {
		return nil, err
	}
	writer, err := admitWriter(ctx, session)
	if err != nil {
		return nil, err
	}
	// What needs no transaction is done before it, since one write runs at a time.
	steps := make([]step, len(edits))
	for i, edit := range edits {
		if steps[i], err = h.plan(edit); err == nil {
			err = steps[i].permit(writer)
		}
		if err != nil {
			return nil, atEdit(i, err)
		}
	}
	return h.write(ctx, session, key, edits, func(e *editor) error {
		for i := range steps {
			if err := e.apply(&steps[i]); err != nil {
				return atEdit(i, err)
			}
		}
		return nil
	})
}

func admitWriter(ctx context.Context, session *auth.Session) (*acl.Reader, error) {
	writer, err := session.Reader(ctx)
	if err == nil && writer.Class == acl.Anonymous {
		return nil, note.Errorf(note.Unauthenticated, "an anonymous caller cannot write; sign in, or send a credential as Authorization: Bearer")
	}
	return writer, err
}

// atEdit tells the caller which edit an error is about.
func atEdit(index int, err error) error {
	if coded, ok := err.(*note.Error); ok { //nolint:errorlint // A wrapped error is the store's, and about no one edit.
		return coded.With("edit", index)
	}
	return err
}

// write runs work in a transaction, once for each key. asked is the call's
// input, by which a repeat is told from another use of the key.
func (h *Hub) write(ctx context.Context, session *auth.Session, key string, asked any, work func(*editor) error) (*UpdateResult, error) {
	receipt := &store.Receipt{}
	if key != "" {
		encoded, err := json.Marshal(asked)
		if err != nil {
			return nil, err
		}
		receipt.Digest = note.Hash(string(encoded))
	}
	e := &editor{hub: h}
	err := h.store.Write(ctx, func(tx *store.Tx) (err error) {
		// Again, since the access may have changed while this write waited its turn.
		if e.writer, err = admitWriter(ctx, session); err != nil {
			return err
		}
		if key != "" {
			first, err := tx.Receipt(e.writer.ID, key)
			if err != nil {
				return err
			}
			if first != nil {
				return repeat(receipt, first)
			}
		}
		e.tx = tx
		if err := work(e); err != nil {
			return err
		}
		receipt.Cursor, receipt.Rows = tx.Head(), e.rows
		if key == "" {
			return nil
		}
		return tx.SaveReceipt(e.writer.ID, key, receipt)
	})
	if err != nil {
		return nil, err
	}
	if err := h.reach(ctx, receipt.Cursor.Position); err != nil {
		return nil, err
	}
	for _, saved := range e.saved {
		h.texts.Set(saved.version, saved.text)
	}
	return h.result(ctx, session, receipt), nil
}

func repeat(receipt, first *store.Receipt) error {
	if first.Digest != receipt.Digest {
		return note.Errorf(note.Conflict, "this idempotencyKey was used for other edits within the last day; use a new key for new edits")
	}
	*receipt = *first
	return nil
}

// result shows a writer its own rows, and each note as it is now if it may read that.
func (h *Hub) result(ctx context.Context, session *auth.Session, receipt *store.Receipt) *UpdateResult {
	result := &UpdateResult{Cursor: receipt.Cursor.String(), Changes: make([]note.Change, len(receipt.Rows))}
	for i := range receipt.Rows {
		if row := &receipt.Rows[i]; row.After == nil {
			result.Changes[i] = removal(row)
		} else {
			result.Changes[i] = arrival(row, row.Before != nil, h.catalog.Slot(row.NoteID).Load())
		}
	}
	// The write stands even if the credential has ended since.
	reader, err := session.Reader(ctx)
	for i := range result.Changes {
		if change := &result.Changes[i]; err != nil || (gate{reader: reader}).pass(change.Note) == nil {
			change.Note = nil
		}
	}
	return result
}
