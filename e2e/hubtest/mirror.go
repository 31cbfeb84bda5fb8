package hubtest

import (
	"maps"
	"slices"
	"testing"
)

// Mirror keeps a copy of a hub's notes by the documented rules, and no others.
type Mirror struct {
	// Filter may be nil.
	Filter Vars
	// Notes holds each note's content by its path.
	Notes  map[string]string
	Cursor string
	Resets int
	stale  map[string]string
}

// Feed returns the arguments of the mirror's next call.
func (m *Mirror) Feed() Feed { return Feed{Cursor: m.Cursor, From: "BEGINNING", Filter: m.Filter} }

// Apply takes in the next page.
func (m *Mirror) Apply(page Page) {
	if m.Notes == nil {
		m.Notes = map[string]string{}
	}
	if page.Reset {
		m.stale = maps.Clone(m.Notes)
		m.Resets++
	}
	for _, change := range page.Changes {
		delete(m.Notes, change.PreviousPath)
		delete(m.stale, change.Path)
		switch {
		case change.Event == "REMOVE":
			delete(m.Notes, change.Path)
		case change.Note == nil:
			m.Notes[change.Path] = "(gone since this change, so a later one must remove it)"
		default:
			m.Notes[change.Path] = change.Note.Content
		}
	}
	if !page.HasMore {
		for path := range m.stale {
			delete(m.Notes, path)
		}
		m.stale = nil
	}
	m.Cursor = page.NextCursor
}

// CatchUp polls until no more is ready. A limit of 0 is the default.
func (m *Mirror) CatchUp(t testing.TB, c *Client, limit int) {
	t.Helper()
	for more := true; more; {
		feed := m.Feed()
		feed.Limit = limit
		page := c.Poll(t, feed)
		if more = page.HasMore; more && page.NextCursor == m.Cursor {
			t.Fatalf("a page says hasMore and does not advance: %+v", page)
		}
		m.Apply(page)
	}
}

// SameNotes fails the test unless two sets of contents by path are equal.
func SameNotes(t testing.TB, got, want map[string]string) {
	t.Helper()
	if maps.Equal(got, want) {
		return
	}
	for _, path := range slices.Sorted(maps.Keys(want)) {
		if content, held := got[path]; !held || content != want[path] {
			t.Errorf("%s is %.80q (held: %t), want %.80q", path, content, held, want[path])
		}
	}
	for _, path := range slices.Sorted(maps.Keys(got)) {
		if _, wanted := want[path]; !wanted {
			t.Errorf("%s should be absent, but is %.80q", path, got[path])
		}
	}
	t.FailNow()
}
