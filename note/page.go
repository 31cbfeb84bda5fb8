package note

// Start is the kind of a feed's reader.
type Start string

// Now wants events. Beginning keeps a copy, and so gets snapshots.
const (
	Now       Start = "NOW"
	Beginning Start = "BEGINNING"
)

// Page is one answer of the feed.
type Page struct {
	Changes    []Change
	NextCursor string
	HasMore    bool
	Reset      bool
	// Rewound says of a reset that its cursor names a row that the hub never had,
	// or lost in a restore.
	Rewound bool
	// Fetch numbers the answer of another hub that the page came in. It is 0 for a
	// page of this hub.
	Fetch uint64
}

// Quiet reports whether the page tells its reader nothing but a cursor.
func (p *Page) Quiet() bool { return len(p.Changes) == 0 && !p.HasMore && !p.Reset }
