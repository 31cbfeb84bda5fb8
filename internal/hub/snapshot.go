package hub

import (
	"context"

	"github.com/notewire/notewire/note"
)

// snapshot goes on through the notes that last changed at or before the cursor's
// row. Those that changed later are left to the log after it.
func (p *pager) snapshot(ctx context.Context) error {
	// The walk moves its pager to the heap. A copy keeps that off the path of every wake-up.
	walker := *p
	err := walker.walk(ctx)
	*p = walker
	return err
}

func (p *pager) walk(ctx context.Context) error {
	view := p.hub.catalog.View()
	// The next page must be able to read the rows that took notes out of this one.
	if err := p.hub.reach(ctx, view.Position); err != nil {
		return err
	}
	scanned := 0
	for entry := range (selection{gate: gate{view, p.reader}, matcher: p.matcher}).candidatesOldestFirst(p.cursor.Resume) {
		if entry.Version > p.cursor.Position {
			break
		}
		scanned++
		change := note.Change{Event: note.Create, Path: entry.Path, Version: entry, Note: entry}
		if scanned > scanRows || p.inView(&entry.State) && !p.add(change) {
			p.cursor.Resume = entry.Version
			p.hasMore()
			return nil
		}
	}
	p.cursor.Resume, p.page.HasMore = 0, p.cursor.Position < view.Position
	return nil
}
