package note

// Row is one entry of the change log: a change to a note, or one to a Subject.
type Row struct {
	Position int64
	// Tag is random, so that a cursor names this row and no other at its position.
	Tag int64

	NoteID int64
	// Before is nil if the note was absent, and After is nil if it was hidden.
	Before *State
	After  *Entry

	// Subject names what changed if it was no note, such as "user:ada".
	Subject string
}

// Cursor returns the place just after the row.
func (r *Row) Cursor() Cursor { return Cursor{Position: r.Position, Tag: r.Tag} }
