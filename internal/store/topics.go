package store

import "database/sql"

// Topic is a topic's name and its JSON Schema, or "" for none.
type Topic struct {
	Name, Schema string
}

func scanTopic(rows *sql.Rows) (*Topic, error) {
	var topic Topic
	return &topic, rows.Scan(&topic.Name, &topic.Schema)
}

// Topic returns one topic, or nil.
func (r Reader) Topic(name string) (*Topic, error) {
	return one(r, scanTopic, "SELECT name, json_schema FROM topics WHERE name = ?", name)
}

// Topics returns every topic, by name.
func (r Reader) Topics() ([]*Topic, error) {
	return all(r, scanTopic, "SELECT name, json_schema FROM topics ORDER BY name")
}

// AddTopic stores a topic, and reports whether its name was free.
func (tx *Tx) AddTopic(topic *Topic) (bool, error) {
	added, err := tx.exec("INSERT INTO topics (name, json_schema) VALUES (?, ?) ON CONFLICT DO NOTHING", topic.Name, topic.Schema)
	return added > 0, err
}

// DeleteTopic removes a topic, and reports whether there was one.
func (tx *Tx) DeleteTopic(name string) (bool, error) {
	deleted, err := tx.exec("DELETE FROM topics WHERE name = ?", name)
	return deleted > 0, err
}
