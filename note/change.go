package note

import "time"

// Event is what happened to a note, as one reader sees it.
type Event string

// The events.
const (
	Create Event = "CREATE"
	Update Event = "UPDATE"
	Move   Event = "MOVE"
	Remove Event = "REMOVE"
)

// Change is a log row as one reader sees it. A removal has no Version or Note.
type Change struct {
	Event        Event
	Path         string
	PreviousPath string
	// Version is what the change wrote.
	Version *Entry
	// Note is the note as it is now, or nil if it has been hidden since.
	Note *Entry
	// Position is the log row's, and 0 in a snapshot or a kb's page. Before is the
	// state before the change, if that was in view. Clients see neither.
	Position int64
	Before   *State
}

// PreviousPathOrNil returns the path before a move, or nil.
func (c *Change) PreviousPathOrNil() *string {
	if c.PreviousPath == "" {
		return nil
	}
	return &c.PreviousPath
}

// VersionID returns the id of the version written, or nil for a removal.
func (c *Change) VersionID() *string {
	if c.Version == nil {
		return nil
	}
	return new(c.Version.VersionID())
}

// Hash returns the hash of the version written, or nil for a removal.
func (c *Change) Hash() *string {
	if c.Version == nil {
		return nil
	}
	return &c.Version.Hash
}

// At returns when the version was written, or nil for a removal.
func (c *Change) At() *time.Time {
	if c.Version == nil {
		return nil
	}
	return &c.Version.At
}
