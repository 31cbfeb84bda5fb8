package note

// Event is what happened to a note, as one reader sees it.
type Event string

// The events.
const (
	Create Event = "CREATE"
	Update Event = "UPDATE"
	Move   Event = "MOVE"
	Remove Event = "REMOVE"
)

// Start is the kind of a feed's reader.
type Start string

// Now wants events. Beginning keeps a copy, and so gets snapshots.
const (
	Now       Start = "NOW"
	Beginning Start = "BEGINNING"
)

// Order is the order of a list of notes.
type Order string

// The orders.
const (
	ByPath Order = "PATH"
	Newest Order = "NEWEST"
)

// FieldMatch is a condition on one front-matter field.
type FieldMatch struct {
	Field  string `json:"field"`
	Equals any    `json:"equals,omitempty"`
	Exists *bool  `json:"exists,omitempty"`
}
