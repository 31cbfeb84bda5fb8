package store

import (
	"database/sql"
	"encoding/json"
	"time"

	"github.com/notewire/notewire/note"
)

const receiptLifetime = 24 * time.Hour

// Receipt is what a write did, kept under its idempotency key.
type Receipt struct {
	// Digest tells whether a repeat asks for the same.
	Digest string `json:"-"`
	Cursor note.Cursor
	Rows   []note.Row
}

// Receipt returns what a writer did under a key within the last day, or nil.
func (tx *Tx) Receipt(writer, key string) (*Receipt, error) {
	return one(tx.Reader, func(rows *sql.Rows) (*Receipt, error) {
		var receipt Receipt
		var result []byte
		if err := rows.Scan(&receipt.Digest, &result); err != nil {
			return nil, err
		}
		return &receipt, json.Unmarshal(result, &receipt)
	}, "SELECT digest, result FROM receipts WHERE writer = ? AND key = ? AND at >= ?",
		writer, note.Hash(key), micros(tx.now.Add(-receiptLifetime)))
}

// SaveReceipt keeps a receipt, and drops those that have run out.
func (tx *Tx) SaveReceipt(writer, key string, receipt *Receipt) error {
	result, err := json.Marshal(receipt)
	if err != nil {
		return err
	}
	if err := tx.do("DELETE FROM receipts WHERE at < ?", micros(tx.now.Add(-receiptLifetime))); err != nil {
		return err
	}
	return tx.do("INSERT INTO receipts (writer, key, digest, result, at) VALUES (?, ?, ?, ?, ?)",
		writer, note.Hash(key), receipt.Digest, result, micros(tx.now))
}
