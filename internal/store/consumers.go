package store

import (
	"database/sql"
	"encoding/json"
	"time"

	"github.com/notewire/notewire/note"
)

// Consumer is a cursor that is kept for a reader under a name.
type Consumer struct {
	Reader, Name, Cursor string
	// From and Filter are those of its last call.
	From      note.Start
	Filter    note.Filter
	UpdatedAt time.Time
}

const consumerColumns = "reader, name, next_cursor, start, filter_json, updated_at"

func scanConsumer(rows *sql.Rows) (*Consumer, error) {
	var c Consumer
	var filter []byte
	var updatedAt int64
	if err := rows.Scan(&c.Reader, &c.Name, &c.Cursor, &c.From, &filter, &updatedAt); err != nil {
		return nil, err
	}
	c.UpdatedAt = fromMicros(updatedAt)
	return &c, json.Unmarshal(filter, &c.Filter)
}

// Consumer returns one of a reader's consumers, or nil.
func (r Reader) Consumer(reader, name string) (*Consumer, error) {
	return one(r, scanConsumer, "SELECT "+consumerColumns+" FROM consumers WHERE reader = ? AND name = ?", reader, name)
}

// Consumers returns a reader's consumers, by name.
func (r Reader) Consumers(reader string) ([]*Consumer, error) {
	return all(r, scanConsumer, "SELECT "+consumerColumns+" FROM consumers WHERE reader = ? ORDER BY name", reader)
}

// CountConsumers counts a reader's consumers.
func (r Reader) CountConsumers(reader string) (int, error) {
	return one(r, scanValue[int], "SELECT count(*) FROM consumers WHERE reader = ?", reader)
}

// A scoped token's reader is its minter, a slash and base64, which sorts before the tilde.
func scopesOf(minter string) (first, last string) { return minter + "/", minter + "/~" }

// CountScopedConsumers counts the consumers of all of a minter's scoped tokens.
func (r Reader) CountScopedConsumers(minter string) (int, error) {
	first, last := scopesOf(minter)
	return one(r, scanValue[int], "SELECT count(*) FROM consumers WHERE reader BETWEEN ? AND ?", first, last)
}

// SaveConsumer stores a consumer.
func (tx *Tx) SaveConsumer(c *Consumer) error {
	filter, err := json.Marshal(c.Filter)
	if err != nil {
		return err
	}
	return tx.do("INSERT INTO consumers ("+consumerColumns+`) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (reader, name) DO UPDATE
		SET next_cursor = excluded.next_cursor, start = excluded.start, filter_json = excluded.filter_json, updated_at = excluded.updated_at`,
		c.Reader, c.Name, c.Cursor, string(c.From), string(filter), micros(c.UpdatedAt))
}

// DeleteConsumer removes a consumer, and reports whether there was one.
func (tx *Tx) DeleteConsumer(reader, name string) (bool, error) {
	deleted, err := tx.exec("DELETE FROM consumers WHERE reader = ? AND name = ?", reader, name)
	return deleted > 0, err
}
