package store

import (
	"database/sql"
	"time"

	"github.com/notewire/notewire/note"
)

// Fire is the changes of one window of a watch, and the state of their delivery.
type Fire struct {
	ID, WatchID   string
	Number        int64
	At            time.Time
	Status        note.FireStatus
	Reason        string
	Attempts      int
	NextAttemptAt time.Time
	Report
}

const fireColumns = "id, watch_id, number, at, status, reason, attempts, next_attempt_at, report"

func scanFire(rows *sql.Rows) (*Fire, error) {
	var (
		f                 Fire
		at, nextAttemptAt int64
		report            []byte
	)
	if err := rows.Scan(&f.ID, &f.WatchID, &f.Number, &at, &f.Status, &f.Reason, &f.Attempts, &nextAttemptAt, &report); err != nil {
		return nil, err
	}
	f.At, f.NextAttemptAt = fromMicros(at), fromMicros(nextAttemptAt)
	return &f, f.decode(report)
}

// Fires returns a watch's latest fires, newest first.
func (r Reader) Fires(watchID string, most int) ([]*Fire, error) {
	return all(r, scanFire, "SELECT "+fireColumns+" FROM fires WHERE watch_id = ? ORDER BY number DESC LIMIT ?", watchID, int64(most))
}

// NextFire returns a watch's oldest pending fire, or nil.
func (r Reader) NextFire(watchID string) (*Fire, error) {
	return one(r, scanFire, "SELECT "+fireColumns+" FROM fires WHERE watch_id = ? AND status = 'PENDING' ORDER BY number LIMIT 1", watchID)
}

// PendingFires counts a watch's pending fires.
func (r Reader) PendingFires(watchID string) (int, error) {
	return one(r, scanValue[int], "SELECT COUNT(*) FROM fires WHERE watch_id = ? AND status = 'PENDING'", watchID)
}

// WatchesWithPendingFires returns a watch's id for each of its pending fires.
func (r Reader) WatchesWithPendingFires() ([]string, error) {
	return all(r, scanValue[string], "SELECT watch_id FROM fires WHERE status = 'PENDING'")
}

// AddFire stores a pending fire.
func (tx *Tx) AddFire(f *Fire) error {
	report, err := f.encode()
	if err != nil {
		return err
	}
	return tx.do("INSERT INTO fires ("+fireColumns+") VALUES (?, ?, ?, ?, 'PENDING', '', 0, 0, ?)", f.ID, f.WatchID, f.Number, micros(tx.now), report)
}

// UpdateFire stores the state of a fire's delivery. It reports false if the fire
// was no longer pending.
func (tx *Tx) UpdateFire(f *Fire) (bool, error) {
	changed, err := tx.exec("UPDATE fires SET status = ?, reason = ?, attempts = ?, next_attempt_at = ? WHERE watch_id = ? AND number = ? AND status = 'PENDING'",
		string(f.Status), f.Reason, int64(f.Attempts), micros(f.NextAttemptAt), f.WatchID, f.Number)
	return changed > 0, err
}

// RetryFires makes a watch's failed and pending fires due at once, with all their attempts ahead.
func (tx *Tx) RetryFires(watchID string) error {
	return tx.do("UPDATE fires SET status = 'PENDING', attempts = 0, next_attempt_at = 0 WHERE watch_id = ? AND status IN ('PENDING', 'FAILED')", watchID)
}

// PruneFires keeps a watch's newest fires, and drops the others from inboxes too.
func (tx *Tx) PruneFires(watchID string, kept int) error {
	last, err := one(tx.Reader, scanValue[int64], "SELECT number FROM fires WHERE watch_id = ? ORDER BY number DESC LIMIT 1 OFFSET ?", watchID, int64(kept))
	if err != nil || last == 0 {
		return err
	}
	if err := tx.do("DELETE FROM inbox WHERE watch_id = ? AND number <= ?", watchID, last); err != nil {
		return err
	}
	return tx.do("DELETE FROM fires WHERE watch_id = ? AND number <= ?", watchID, last)
}

// InboxSubject returns the log's name for an inbox.
func InboxSubject(recipient string) string { return "inbox:" + recipient }

// Inbox returns the fires delivered to someone, newest first, each with that one's
// report. It leaves out those of muted senders.
func (r Reader) Inbox(recipient string, most int) ([]*Fire, error) {
	return all(r, scanFire, `SELECT f.id, f.watch_id, f.number, f.at, f.status, '', f.attempts, f.next_attempt_at, i.report
		FROM inbox i JOIN fires f ON f.watch_id = i.watch_id AND f.number = i.number JOIN watches w ON w.id = i.watch_id
		WHERE i.recipient = ? AND (w.owner = i.recipient OR
			NOT EXISTS (SELECT 1 FROM mutes m WHERE m.recipient = i.recipient AND m.sender = w.owner_name))
		ORDER BY i.position DESC LIMIT ?`, recipient, int64(most))
}

// AddToInbox delivers someone's part of a fire, and tells every node.
func (tx *Tx) AddToInbox(recipient string, f *Fire, part Report) error {
	report, err := part.encode()
	if err != nil {
		return err
	}
	position, err := tx.Touch(InboxSubject(recipient))
	if err != nil {
		return err
	}
	return tx.do("INSERT INTO inbox (recipient, position, watch_id, number, report) VALUES (?, ?, ?, ?, ?)", recipient, position, f.WatchID, f.Number, report)
}
