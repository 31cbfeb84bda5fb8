package hub

import (
	"context"
	"time"

	"github.com/notewire/notewire/note"
	"github.com/notewire/notewire/notebus"
)

// replay reads the log from the cursor on.
func (p *pager) replay(ctx context.Context, upTo int64) error {
	start := p.cursor.Position
	end := min(upTo, start+scanRows)
scan:
	for p.cursor.Position < end {
		rows, err := p.hub.rowsFrom(ctx, p.cursor.Position+1)
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			// The log was pruned under this reader.
			p.page.Changes, p.bytes = p.page.Changes[:0], 0
			return p.restart(ctx, true)
		}
		for _, row := range rows[:min(int64(len(rows)), end-p.cursor.Position)] {
			if change, visible := p.classify(row); visible && !p.add(change) {
				break scan
			}
			p.cursor = row.Cursor()
		}
	}
	if p.cursor.Position < upTo {
		p.hasMore()
	}
	p.page.Reset = start < p.reader.ChangedAt && p.reader.ChangedAt <= p.cursor.Position
	return nil
}

// hasMore also tells the indexer that a reader is about to come back.
func (p *pager) hasMore() {
	p.page.HasMore = true
	p.hub.index.pagedAt.Store(time.Now().UnixNano())
}

// classify says what a row is to this reader.
func (p *pager) classify(row *notebus.Row) (_ note.Change, visible bool) {
	wasInView := row.Before != nil && p.inView(row.Before)
	if row.After != nil && p.inView(&row.After.State) {
		now := row.Now.Load()
		if now == row.After || p.reader.ReadsAll() || now != nil && p.reader.CanRead(&now.State) {
			return arrival(&row.Row, wasInView, now), true
		}
	}
	// From before a change of access, a removal could name a path that the reader never had.
	if wasInView && row.Position > p.reader.ChangedAt {
		return removal(&row.Row), true
	}
	return note.Change{}, false
}

func (p *pager) inView(state *note.State) bool {
	return p.matcher.Match(state) && p.reader.CanRead(state)
}

// arrival is the change for a row whose after state is in view.
func arrival(row *note.Row, wasInView bool, now *note.Entry) note.Change {
	change := note.Change{Event: note.Update, Path: row.After.Path, Version: row.After, Note: now, Position: row.Position, Before: row.Before}
	if !wasInView {
		change.Event, change.Before = note.Create, nil
	} else if row.Before.Path != row.After.Path {
		change.Event, change.PreviousPath = note.Move, row.Before.Path
	}
	return change
}

func removal(row *note.Row) note.Change {
	return note.Change{Event: note.Remove, Path: row.Before.Path, Position: row.Position, Before: row.Before}
}
