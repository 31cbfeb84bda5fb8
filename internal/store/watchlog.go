package store

import (
	"database/sql"
	"time"

	"github.com/notewire/notewire/note"
)

// WatchesSubject is the log's name for the set of watches and their statuses.
const WatchesSubject = "watches"

const keptWatchLogEntries = 100

// WatchLogEntry is one thing that was done to a watch.
type WatchLogEntry struct {
	Position int64
	WatchID  string
	At       time.Time
	Action   note.WatchAction
	// Actor is "" for the hub itself.
	Actor, Reason string
}

const watchLogColumns = "position, watch_id, at, action, actor, reason"

func scanWatchLogEntry(rows *sql.Rows) (entry WatchLogEntry, err error) {
	var at int64
	err = rows.Scan(&entry.Position, &entry.WatchID, &at, &entry.Action, &entry.Actor, &entry.Reason)
	entry.At = fromMicros(at)
	return entry, err
}

// WatchLog returns what was done to one watch, newest first.
func (r Reader) WatchLog(id string) ([]WatchLogEntry, error) {
	return all(r, scanWatchLogEntry, "SELECT "+watchLogColumns+" FROM watch_log WHERE watch_id = ? ORDER BY position DESC", id)
}

// WatchLogAfter returns what was done to any watch after a position, oldest first.
func (r Reader) WatchLogAfter(position int64) ([]WatchLogEntry, error) {
	return all(r, scanWatchLogEntry, "SELECT "+watchLogColumns+" FROM watch_log WHERE position > ? ORDER BY position", position)
}

// LogWatch records what was done to a watch, and tells every node.
func (tx *Tx) LogWatch(id string, action note.WatchAction, actor, reason string) error {
	position, err := tx.Touch(WatchesSubject)
	if err != nil {
		return err
	}
	err = tx.do("INSERT INTO watch_log ("+watchLogColumns+") VALUES (?, ?, ?, ?, ?, ?)", position, id, micros(tx.now), string(action), actor, reason)
	if err != nil {
		return err
	}
	return tx.do(`DELETE FROM watch_log WHERE watch_id = ? AND position <=
		(SELECT position FROM watch_log WHERE watch_id = ? ORDER BY position DESC LIMIT 1 OFFSET ?)`, id, id, int64(keptWatchLogEntries))
}

// ForgetDeletedWatches drops the entries of deletions from first to last, both included.
func (tx *Tx) ForgetDeletedWatches(first, last int64) error {
	return tx.do("DELETE FROM watch_log WHERE position BETWEEN ? AND ? AND action = 'DELETED'", first, last)
}
