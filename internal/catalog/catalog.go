// Package catalog keeps the entry of every live note in memory, in step with
// the log. Lists, snapshots and access checks need no SQL; only text does.
//
// It knows nothing of access. Only package hub may use it.
package catalog

import (
	"sync"
	"sync/atomic"

	"github.com/tidwall/btree"

	"github.com/notewire/notewire/note"
)

// Catalog is the live notes as of the newest log row applied to it.
type Catalog struct {
	mu      sync.Mutex
	current View
	// frozen is a copy of current, made on demand. The two share what has not changed.
	frozen atomic.Pointer[View]
	slots  *slots
}

// posting says that a note has a term.
type posting struct {
	term  note.Term
	entry *note.Entry
}

// New returns the catalog of these notes as of a log position.
func New(position int64, live []*note.Entry) *Catalog {
	options := btree.Options{Degree: 16, NoLocks: true}
	c := &Catalog{slots: newSlots(len(live)), current: View{
		Position:  position,
		byPath:    btree.NewBTreeGOptions(func(a, b *note.Entry) bool { return a.Path < b.Path }, options),
		byVersion: btree.NewMap[int64, *note.Entry](options.Degree),
		byTerm: btree.NewBTreeGOptions(func(a, b posting) bool {
			return a.term < b.term || a.term == b.term && a.entry.NoteID < b.entry.NoteID
		}, options),
	}}
	for _, entry := range live {
		c.replace(entry.NoteID, entry)
	}
	return c
}

// Apply takes the log's next rows.
func (c *Catalog) Apply(rows []note.Row) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Before the slots change, so that a View is never older than a slot read before it.
	c.frozen.Store(nil)
	for i := range rows {
		if rows[i].NoteID != 0 {
			c.replace(rows[i].NoteID, rows[i].After)
		}
		c.current.Position = rows[i].Position
	}
}

func (c *Catalog) replace(noteID int64, entry *note.Entry) {
	v := &c.current
	if old := c.slots.swap(noteID, entry); old != nil {
		v.byPath.Delete(old)
		v.byVersion.Delete(old.Version)
		for _, term := range termsOf(old) {
			v.byTerm.Delete(posting{term, old})
		}
	}
	if entry != nil {
		v.byPath.Set(entry)
		v.byVersion.Set(entry.Version, entry)
		for _, term := range termsOf(entry) {
			v.byTerm.Set(posting{term, entry})
		}
	}
}

func termsOf(entry *note.Entry) []note.Term {
	terms := append(make([]note.Term, 0, len(entry.Terms)+2), note.NameTerm(note.Stem(entry.Path)))
	for key := range entry.Keys() {
		if key.Kind != note.FolderKey {
			terms = append(terms, note.KeyTerm(key))
		}
	}
	return append(terms, entry.Terms...)
}

// Slot returns the place of a note's present entry.
func (c *Catalog) Slot(noteID int64) *Slot { return c.slots.of(noteID) }

// View returns the catalog as it is now. It never changes, and reading it holds
// up no write.
func (c *Catalog) View() *View {
	if frozen := c.frozen.Load(); frozen != nil {
		return frozen
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	v := c.current
	frozen := &View{Position: v.Position, byPath: v.byPath.Copy(), byVersion: v.byVersion.Copy(), byTerm: v.byTerm.Copy()}
	c.frozen.Store(frozen)
	return frozen
}
