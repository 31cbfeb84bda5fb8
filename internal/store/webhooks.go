package store

import (
	"database/sql"
	"time"

	"github.com/notewire/notewire/note"
)

// Webhook is a registered receiver. It is known by the Label of its name.
type Webhook struct {
	ID, Name, URL, Secret string
	CreatedAt             time.Time
}

const webhookColumns = "id, name, url, secret, created_at"

func scanWebhook(rows *sql.Rows) (*Webhook, error) {
	var w Webhook
	var createdAt int64
	err := rows.Scan(&w.ID, &w.Name, &w.URL, &w.Secret, &createdAt)
	w.CreatedAt = fromMicros(createdAt)
	return &w, err
}

// Webhook returns one webhook, or nil.
func (r Reader) Webhook(label string) (*Webhook, error) {
	return one(r, scanWebhook, "SELECT "+webhookColumns+" FROM webhooks WHERE label = ?", label)
}

// Webhooks returns every webhook, by name.
func (r Reader) Webhooks() ([]*Webhook, error) {
	return all(r, scanWebhook, "SELECT "+webhookColumns+" FROM webhooks ORDER BY label")
}

// AddWebhook stores a new webhook.
func (tx *Tx) AddWebhook(w *Webhook) error {
	w.CreatedAt = tx.now
	return tx.do("INSERT INTO webhooks (label, "+webhookColumns+") VALUES (?, ?, ?, ?, ?, ?)",
		note.Label(w.Name), w.ID, w.Name, w.URL, w.Secret, micros(w.CreatedAt))
}

// DeleteWebhook removes a webhook, and reports whether there was one.
func (tx *Tx) DeleteWebhook(label string) (bool, error) {
	changed, err := tx.exec("DELETE FROM webhooks WHERE label = ?", label)
	return changed > 0, err
}
