package store

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/notewire/notewire/note"
)

// Recipient is a user or an API key, by the ID of its acl.Reader.
type Recipient struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// WatchSpec is what a watch follows and whom it tells. It never changes.
type WatchSpec struct {
	Filter          note.Filter       `json:"filter"`
	Where           []note.FieldMatch `json:"where,omitempty"`
	Events          []note.Event      `json:"events,omitempty"`
	Kb              string            `json:"kb,omitempty"`
	DebounceSeconds int               `json:"debounceSeconds"`
	Cadence         note.Cadence      `json:"cadence"`
	Users           []Recipient       `json:"users,omitempty"`
}

// Watch is a stored subscription.
type Watch struct {
	ID, Name string
	Owner    Recipient
	WatchSpec
	// Webhook is a webhook's Label, or "" for inboxes.
	Webhook string
	Status  note.WatchStatus
	Reason  string

	// Checkpoint is the cursor up to which every change has been dealt with.
	Checkpoint string
	// DueAt is when the open window closes, or zero if none is open.
	DueAt    time.Time
	Revision int64
	// Resting is set if the checkpoint moves with the mark.
	Resting bool
	// Skipped counts the latest fires in a row that reached nobody.
	Skipped int
}

// position returns the checkpoint's place in this hub's log, or 0 for a kb.
func (w *Watch) position() int64 {
	if w.Kb != "" {
		return 0
	}
	cursor, _ := note.ParseCursor(w.Checkpoint) // It came from the feed.
	return cursor.Position
}

const (
	watchesWithMark = " FROM watches w LEFT JOIN watch_mark m ON w.resting = 1 AND m.position > w.position "
	selectWatches   = "SELECT w.id, name, owner, owner_name, webhook, status, reason, COALESCE(m.checkpoint, w.checkpoint), " +
		"due_at, revision, resting, skipped, spec" + watchesWithMark
)

func scanWatch(rows *sql.Rows) (*Watch, error) {
	var (
		w     Watch
		dueAt int64
		spec  []byte
	)
	err := rows.Scan(&w.ID, &w.Name, &w.Owner.ID, &w.Owner.Name, &w.Webhook, &w.Status, &w.Reason, &w.Checkpoint,
		&dueAt, &w.Revision, &w.Resting, &w.Skipped, &spec)
	if err != nil {
		return nil, err
	}
	w.DueAt = fromMicros(dueAt)
	// A float would round a long integer in where.
	decoder := json.NewDecoder(bytes.NewReader(spec))
	decoder.UseNumber()
	return &w, decoder.Decode(&w.WatchSpec)
}

// Watch returns one watch, or nil.
func (r Reader) Watch(id string) (*Watch, error) {
	return one(r, scanWatch, selectWatches+"WHERE w.id = ?", id)
}

// WatchNamed returns an owner's watch of that name in any letter case, or nil.
func (r Reader) WatchNamed(owner, name string) (*Watch, error) {
	return one(r, scanWatch, selectWatches+"WHERE owner = ? AND name_key = ?", owner, []byte(note.Fold(name)))
}

// Watches returns every watch, by owner and name.
func (r Reader) Watches() ([]*Watch, error) {
	return all(r, scanWatch, selectWatches+"ORDER BY owner_name, name_key")
}

// WatchesOf returns one owner's watches, by name.
func (r Reader) WatchesOf(owner string) ([]*Watch, error) {
	return all(r, scanWatch, selectWatches+"WHERE owner = ? ORDER BY name_key", owner)
}

// WatchesCalling returns the active watches that call a webhook.
func (r Reader) WatchesCalling(label string) ([]*Watch, error) {
	return all(r, scanWatch, selectWatches+"WHERE webhook = ? AND status = 'ACTIVE'", label)
}

// CountWatches counts one owner's watches.
func (r Reader) CountWatches(owner string) (int, error) {
	return one(r, scanValue[int], "SELECT COUNT(*) FROM watches WHERE owner = ?", owner)
}

// OldestCheckpoint returns the first log position that an active watch still
// needs, or 0 if none does.
func (r Reader) OldestCheckpoint() (int64, error) {
	return one(r, scanValue[int64], "SELECT COALESCE(MIN(COALESCE(m.position, w.position)), 0)"+watchesWithMark+
		"WHERE status = 'ACTIVE' AND w.position > 0")
}

// AddWatch stores a new watch.
func (tx *Tx) AddWatch(w *Watch) error {
	spec, err := json.Marshal(w.WatchSpec)
	if err != nil {
		return err
	}
	w.Revision = 1
	return tx.do(`INSERT INTO watches (id, owner, owner_name, name, name_key, webhook, status, reason, checkpoint, position,
		resting, due_at, revision, skipped, spec) VALUES (?, ?, ?, ?, ?, ?, ?, '', ?, ?, 0, 0, 1, 0, ?)`,
		w.ID, w.Owner.ID, w.Owner.Name, w.Name, []byte(note.Fold(w.Name)), w.Webhook, string(w.Status), w.Checkpoint, w.position(), spec)
}

// AdvanceWatch stores a watch's status, checkpoint and window under its next
// revision. It reports false if w is not of the stored revision.
func (tx *Tx) AdvanceWatch(w *Watch) (bool, error) {
	changed, err := tx.exec(`UPDATE watches SET status = ?, reason = ?, checkpoint = ?, position = ?, due_at = ?,
		resting = 0, revision = revision + 1 WHERE id = ? AND revision = ?`,
		string(w.Status), w.Reason, w.Checkpoint, w.position(), micros(w.DueAt), w.ID, w.Revision)
	if changed > 0 {
		w.Revision, w.Resting = w.Revision+1, false
	}
	return changed > 0, err
}

// SetSkipped stores how many of a watch's fires in a row reached nobody.
func (tx *Tx) SetSkipped(id string, skipped int) error {
	return tx.do("UPDATE watches SET skipped = ? WHERE id = ?", int64(skipped), id)
}

// DeleteWatch removes a watch with its fires and its log.
func (tx *Tx) DeleteWatch(id string) error {
	for _, statement := range [...]string{
		"DELETE FROM inbox WHERE watch_id = ?",
		"DELETE FROM fires WHERE watch_id = ?",
		"DELETE FROM watch_log WHERE watch_id = ?",
		"DELETE FROM watches WHERE id = ?",
	} {
		if err := tx.do(statement, id); err != nil {
			return err
		}
	}
	return nil
}
