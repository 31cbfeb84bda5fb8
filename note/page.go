package note

// Change is a log row as one reader sees it. A removal has only Event and Path.
type Change struct {
	Event        Event
	Path         string
	PreviousPath string
	// Version is what the change wrote.
	Version *Entry
	// Note is the note as it is now, or nil if it has been hidden since.
	Note *Entry
}

// Page is one answer of the feed.
type Page struct {
	Changes    []Change
	NextCursor string
	HasMore    bool
	Reset      bool
	// Rewound says of a reset that its cursor names a row that the hub never had,
	// or lost in a restore.
	Rewound bool
}

// Quiet reports whether the page tells its reader nothing but a cursor.
func (p *Page) Quiet() bool { return len(p.Changes) == 0 && !p.HasMore && !p.Reset }
