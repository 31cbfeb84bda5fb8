package store

import (
	"database/sql"

	"github.com/notewire/notewire/note"
)

// Occupant is the note that holds a path, in any letter case, with its last version.
type Occupant struct {
	*note.Entry
	Hidden bool
}

// Live returns the occupant's entry, or nil if there is none or it is hidden.
func (o Occupant) Live() *note.Entry {
	if o.Hidden {
		return nil
	}
	return o.Entry
}

const selectNotes = "SELECT hidden, version, " + entryColumns + " FROM notes"

func scanOccupant(rows *sql.Rows) (occupant Occupant, err error) {
	var scanned scannedEntry
	var version int64
	err = rows.Scan(scanned.targets(&occupant.Hidden, &version)...)
	occupant.Entry = scanned.finish(version)
	return occupant, err
}

func pathKey(path string) []byte { return []byte(note.Fold(path)) }

// Occupant returns who holds a path. Its Entry is nil if nobody does.
func (r Reader) Occupant(path string) (Occupant, error) {
	return one(r, scanOccupant, selectNotes+" WHERE path_key = ?", pathKey(path))
}

func (r Reader) liveNotes() ([]*note.Entry, error) {
	return all(r, func(rows *sql.Rows) (*note.Entry, error) {
		occupant, err := scanOccupant(rows)
		return occupant.Entry, err
	}, selectNotes+" WHERE hidden = 0")
}

// Save writes the next version of a note, or the first if former has no Entry,
// and logs it. It fills in the entry's NoteID, Version and At.
func (tx *Tx) Save(former Occupant, entry *note.Entry, content string) (note.Row, error) {
	entry.Version, entry.At = tx.Head().Position+1, tx.now
	entry.NoteID = entry.Version
	var previous int64
	if former.Entry != nil {
		entry.NoteID, previous = former.NoteID, former.Version
	}
	if err := tx.saveNote(former, entry); err != nil {
		return note.Row{}, err
	}
	err := tx.do(`INSERT INTO versions (version, previous, note_id, path, subgraphs, size, at, actor, content)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		entry.Version, previous, entry.NoteID, entry.Path, joinLabels(entry.Subgraphs), int64(entry.Size), micros(entry.At), entry.Actor, []byte(content))
	if err != nil {
		return note.Row{}, err
	}
	row := note.Row{NoteID: entry.NoteID, After: entry}
	if live := former.Live(); live != nil {
		row.Before = &live.State
	}
	return tx.appendRow(row)
}

func (tx *Tx) saveNote(former Occupant, entry *note.Entry) error {
	values := entryValues(entry)
	if former.Entry == nil {
		return tx.do("INSERT INTO notes ("+entryColumns+", version, path_key, hidden) VALUES ("+entryPlaceholders+", ?, ?, 0)",
			append(values, entry.Version, pathKey(entry.Path))...)
	}
	if former.Path != entry.Path {
		// A hidden note loses its path to the one that moves there.
		if err := tx.do("UPDATE notes SET path_key = NULL WHERE path_key = ?", pathKey(entry.Path)); err != nil {
			return err
		}
		if err := tx.do("UPDATE notes SET path_key = ? WHERE note_id = ?", pathKey(entry.Path), entry.NoteID); err != nil {
			return err
		}
	}
	return tx.do(`UPDATE notes SET path = ?, type = ?, subgraphs = ?, title = ?, hash = ?, size = ?, at = ?, actor = ?, terms = ?,
		version = ?, hidden = 0 WHERE note_id = ?`, append(values[1:], entry.Version, entry.NoteID)...)
}

// Hide marks a live note as absent, and logs it.
func (tx *Tx) Hide(live *note.Entry) (note.Row, error) {
	if err := tx.do("UPDATE notes SET hidden = 1 WHERE note_id = ?", live.NoteID); err != nil {
		return note.Row{}, err
	}
	return tx.appendRow(note.Row{NoteID: live.NoteID, Before: &live.State})
}
