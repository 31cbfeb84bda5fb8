package store

import (
	"database/sql"

	"github.com/notewire/notewire/note"
)

// History returns up to limit versions of a note, from this one back, and the
// version to go on from, which is 0 at the end. The entries have no Type, Title,
// Hash or Terms.
func (r Reader) History(version int64, limit int) (entries []*note.Entry, next int64, err error) {
	entries, err = all(r, func(rows *sql.Rows) (*note.Entry, error) {
		var (
			e         note.Entry
			subgraphs string
			at        int64
		)
		err := rows.Scan(&e.Version, &next, &e.NoteID, &e.Path, &subgraphs, &e.Size, &at, &e.Actor)
		e.Subgraphs, e.At = splitLabels(subgraphs), fromMicros(at)
		return &e, err
	}, `WITH RECURSIVE chain (version, previous, step) AS (
			SELECT version, previous, 1 FROM versions WHERE version = ?
			UNION ALL
			SELECT v.version, v.previous, step + 1 FROM chain JOIN versions v ON v.version = chain.previous WHERE step < ?
		)
		SELECT v.version, v.previous, note_id, path, subgraphs, size, at, actor
		FROM chain JOIN versions v ON v.version = chain.version ORDER BY step`, version, int64(limit))
	return entries, next, err
}
