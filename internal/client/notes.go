package client

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/notewire/notewire/note"
)

// Selections of a note's fields. Whatever is not selected stays zero.
const (
	// SummaryFields selects all of a Summary.
	SummaryFields = "id path title hash versionId updatedAt type subgraphs fields warnings"
	// NoteFields selects all of a Note.
	NoteFields = SummaryFields + " content"
)

// Summary is a note without its text.
type Summary struct {
	ID        string          `json:"id"`
	Path      string          `json:"path"`
	Title     string          `json:"title"`
	Hash      string          `json:"hash"`
	VersionID string          `json:"versionId"`
	UpdatedAt time.Time       `json:"updatedAt"`
	Type      string          `json:"type,omitempty"`
	Subgraphs []string        `json:"subgraphs"`
	Fields    json.RawMessage `json:"fields"`
	Warnings  []string        `json:"warnings"`
}

// Note is a note as it is now.
type Note struct {
	Summary
	Content string `json:"content"`
}

// Note returns one note of a kb, or of the hub itself if kb is empty. It is nil
// if the note does not exist or the caller may not read it.
func (c *Client) Note(ctx context.Context, path, kb string) (*Note, error) {
	var op operation
	op.set(true, "path", "String!", path)
	op.set(kb != "", "kb", "String", kb)
	return Call[*Note](ctx, c, op.document("query", "note", NoteFields), op.variables)
}

// Listing asks for one page of notes. Its zero value is the first page by path.
type Listing struct {
	Filter  note.Filter
	Where   []note.FieldMatch
	OrderBy note.Order
	First   int
	After   string
	// Fields selects from each note; SummaryFields by default.
	Fields string
}

// NoteList is one page of notes.
type NoteList struct {
	Notes     []Note `json:"notes"`
	EndCursor string `json:"endCursor"`
	HasMore   bool   `json:"hasMore"`
}

// Notes returns one page of the notes that the caller can read.
func (c *Client) Notes(ctx context.Context, listing Listing) (NoteList, error) {
	var op operation
	op.set(true, "filter", "NoteFilter", listing.Filter)
	op.set(len(listing.Where) > 0, "where", "[FieldMatch!]", listing.Where)
	op.set(listing.OrderBy != "", "orderBy", "NoteOrder!", listing.OrderBy)
	op.set(listing.First != 0, "first", "Int!", listing.First)
	op.set(listing.After != "", "after", "String", listing.After)
	selection := "notes { " + cmp.Or(listing.Fields, SummaryFields) + " } endCursor hasMore"
	return Call[NoteList](ctx, c, op.document("query", "notes", selection), op.variables)
}

// Update is a write: all of its edits, or none.
type Update struct {
	Edits []note.Edit
	// IdempotencyKey makes it safe to send the same update again.
	IdempotencyKey string
	// Fields selects from each change; ChangeFields by default.
	Fields string
}

// UpdateResult is what a write did.
type UpdateResult struct {
	Cursor  string   `json:"cursor"`
	Changes []Change `json:"changes"`
}

// UpdateNotes applies an update. After UNAVAILABLE it may or may not have happened.
func (c *Client) UpdateNotes(ctx context.Context, update Update) (UpdateResult, error) {
	var op operation
	op.set(true, "edits", "[NoteEdit!]!", update.Edits)
	op.set(update.IdempotencyKey != "", "idempotencyKey", "String", update.IdempotencyKey)
	selection := "cursor changes { " + cmp.Or(update.Fields, ChangeFields) + " }"
	return Call[UpdateResult](ctx, c, op.document("mutation", "updateNotes", selection), op.variables)
}
