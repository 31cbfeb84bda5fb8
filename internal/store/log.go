package store

import (
	"crypto/rand"
	"database/sql"
	"encoding/binary"

	"github.com/notewire/notewire/note"
)

const logColumns = "position, tag, subject, before_path, before_type, before_subgraphs, before_terms, " + entryColumns

func head(r Reader) (note.Cursor, error) {
	return one(r, func(rows *sql.Rows) (cursor note.Cursor, err error) {
		err = rows.Scan(&cursor.Position, &cursor.Tag)
		return cursor, err
	}, "SELECT position, tag FROM log ORDER BY position DESC LIMIT 1")
}

func lastRow(r Reader) (note.Row, error) {
	return one(r, scanRow, "SELECT "+logColumns+" FROM log ORDER BY position DESC LIMIT 1")
}

// Oldest returns the position of the first row that has not been pruned.
func (r Reader) Oldest() (int64, error) {
	return one(r, scanValue[int64], "SELECT position FROM log ORDER BY position LIMIT 1")
}

// Log returns the rows from first to last, both included, that the log holds.
func (r Reader) Log(first, last int64) ([]note.Row, error) {
	return all(r, scanRow, "SELECT "+logColumns+" FROM log WHERE position BETWEEN ? AND ? ORDER BY position", first, last)
}

func scanRow(rows *sql.Rows) (row note.Row, err error) {
	var (
		before    note.State
		subgraphs string
		terms     []byte
		after     scannedEntry
	)
	if err := rows.Scan(after.targets(&row.Position, &row.Tag, &row.Subject, &before.Path, &before.Type, &subgraphs, &terms)...); err != nil {
		return row, err
	}
	row.NoteID = after.entry.NoteID
	if before.Path != "" {
		before.Subgraphs, before.Terms = splitLabels(subgraphs), splitTerms(terms)
		row.Before = &before
	}
	if after.entry.Path != "" {
		row.After = after.finish(row.Position)
	}
	return row, nil
}

// Touch logs that a subject other than a note changed, such as someone's
// access, and returns the row's position. Every node learns of it in log order.
func (tx *Tx) Touch(subject string) (int64, error) {
	row, err := tx.appendRow(note.Row{Subject: subject})
	return row.Position, err
}

// appendRow gives the row the next position and a tag, and logs it.
func (tx *Tx) appendRow(row note.Row) (note.Row, error) {
	var tag [8]byte
	rand.Read(tag[:])
	row.Position, row.Tag = tx.Head().Position+1, int64(binary.BigEndian.Uint64(tag[:]))
	before, after := row.Before, row.After
	if before == nil {
		before = &note.State{}
	}
	if after == nil {
		after = &note.Entry{NoteID: row.NoteID, At: tx.now}
	}
	values := append([]any{row.Position, row.Tag, row.Subject, before.Path, before.Type, joinLabels(before.Subgraphs), joinTerms(before.Terms)}, entryValues(after)...)
	if err := tx.do("INSERT INTO log ("+logColumns+") VALUES (?, ?, ?, ?, ?, ?, ?, "+entryPlaceholders+")", values...); err != nil {
		return row, err
	}
	tx.rows = append(tx.rows, row)
	return row, nil
}
