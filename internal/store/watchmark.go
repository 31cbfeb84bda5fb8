package store

import (
	"database/sql"

	"github.com/notewire/notewire/note"
)

// WatchMark is the one checkpoint that all resting watches share.
type WatchMark struct {
	// Term names the evaluator that may move it.
	Term     string
	Position int64
}

// WatchMark returns the mark, which is zero before the first term.
func (r Reader) WatchMark() (WatchMark, error) {
	return one(r, func(rows *sql.Rows) (mark WatchMark, err error) {
		err = rows.Scan(&mark.Term, &mark.Position)
		return mark, err
	}, "SELECT term, position FROM watch_mark")
}

// StartWatchTerm hands the mark to a new evaluator.
func (tx *Tx) StartWatchTerm(term string) error {
	return tx.do("INSERT INTO watch_mark (id, term, checkpoint, position) VALUES (1, ?, '', 0) ON CONFLICT (id) DO UPDATE SET term = excluded.term", term)
}

// MoveWatchMark says that no resting watch has anything to report up to a cursor.
func (tx *Tx) MoveWatchMark(to note.Cursor) error {
	return tx.do("UPDATE watch_mark SET checkpoint = ?, position = ?", to.String(), to.Position)
}

// RestWatch lets a watch's checkpoint move with the mark, if it is still of this revision.
func (tx *Tx) RestWatch(id string, revision int64) error {
	return tx.do("UPDATE watches SET resting = 1 WHERE id = ? AND revision = ?", id, revision)
}
