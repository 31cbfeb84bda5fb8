package hub

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// Topic is a folder whose notes are messages.
type Topic struct {
	Name, Folder string
	// Schema is nil, or the JSON Schema of the messages' front matter.
	Schema any
}

func describeTopic(stored *store.Topic) *Topic {
	topic := &Topic{Name: stored.Name, Folder: note.TopicFolder(stored.Name)}
	if stored.Schema != "" {
		topic.Schema = json.RawMessage(stored.Schema)
	}
	return topic
}

// messagePath names a message by its place in the log, so that names sort in order.
func messagePath(topic string, position int64) string {
	return fmt.Sprintf("%s%012d.md", note.TopicFolder(topic), position)
}

// CreateTopic makes a folder a topic. Notes that are there already stay as they are.
func (h *Hub) CreateTopic(ctx context.Context, session *auth.Session, name string, schema any) (*Topic, error) {
	if _, err := session.Manager(ctx); err != nil {
		return nil, err
	}
	name, err := note.CleanLabel("topic", name)
	if err != nil {
		return nil, err
	}
	topic := &store.Topic{Name: name}
	if schema != nil {
		if topic.Schema, err = h.checkSchema(schema); err != nil {
			return nil, err
		}
	}
	return describeTopic(topic), h.auth.Manage(ctx, session, func(tx *store.Tx) error {
		added, err := tx.AddTopic(topic)
		if err == nil && !added {
			return note.Errorf(note.AlreadyExists, "there is a topic %q already; to change its schema, remove it first, which keeps its notes", name)
		}
		return err
	})
}

// RemoveTopic removes a topic but not its notes, and reports whether there was one.
func (h *Hub) RemoveTopic(ctx context.Context, session *auth.Session, name string) (removed bool, err error) {
	err = h.auth.Manage(ctx, session, func(tx *store.Tx) (err error) {
		if name, err = note.CleanLabel("topic", name); err == nil {
			removed, err = tx.DeleteTopic(name)
		}
		return err
	})
	return removed, err
}

// Topics lists the topics that the caller may subscribe or publish to.
func (h *Hub) Topics(ctx context.Context, session *auth.Session) ([]*Topic, error) {
	stored, err := h.store.Reader(ctx).Topics()
	if err != nil {
		return nil, err
	}
	g, err := h.gate(ctx, session)
	if err != nil {
		return nil, err
	}
	var topics []*Topic
	for _, topic := range stored {
		if g.usesTopic(topic.Name) {
			topics = append(topics, describeTopic(topic))
		}
	}
	return topics, nil
}

func (g gate) usesTopic(name string) bool {
	if g.reader.CanRead(&note.State{Path: messagePath(name, 0)}) {
		return true
	}
	// Single messages may be readable through a subgraph.
	for range g.readable(g.view.Under(note.TopicFolder(name), "")) {
		return true
	}
	return false
}

// Publish writes a new message. fields is nil or a JSON object.
func (h *Hub) Publish(ctx context.Context, session *auth.Session, topic string, fields any, body, key string) (*UpdateResult, error) {
	writer, err := admitWriter(ctx, session)
	if err != nil {
		return nil, err
	}
	if topic, err = note.CleanLabel("topic", topic); err != nil {
		return nil, err
	}
	// Before the topic is looked up, so that a stranger cannot learn which exist.
	if !writer.CanWrite(messagePath(topic, 0)) {
		return nil, note.Errorf(note.Forbidden, "you may not publish to %q; ask an admin for the write glob %s**", topic, note.TopicFolder(topic))
	}
	content, err := messageContent(fields, body)
	if err != nil {
		return nil, err
	}
	return h.write(ctx, session, key, []string{topic, content}, func(e *editor) error { return e.publish(topic, content) })
}

func messageContent(fields any, body string) (string, error) {
	set, isObject := fields.(map[string]any)
	if fields != nil && !isObject {
		return "", note.Errorf(note.BadInput, `fields is not an object; write it like {"status": "new"}`)
	}
	frontMatter, err := note.SetFields("", set, nil)
	// A body that looks like front matter must not set fields, such as a subgraph.
	if frontMatter == "" && strings.HasPrefix(strings.TrimPrefix(body, "\uFEFF"), "---") {
		frontMatter = "---\n---\n"
	}
	return frontMatter + body, err
}

func (e *editor) publish(name, content string) error {
	topic, err := e.tx.Topic(name)
	if err != nil {
		return err
	}
	if topic == nil {
		return note.Errorf(note.NotFound, "there is no topic %q; `notewire topic ls` lists them, and an admin can create it", name)
	}
	// Someone may have written a note by this name. A longer one sorts in the same place.
	for path := messagePath(name, e.tx.Head().Position+1); ; path = path[:len(path)-len(".md")] + "_.md" {
		occupant, err := e.tx.Occupant(path)
		if err != nil {
			return err
		}
		if occupant.Entry != nil {
			continue
		}
		s := step{path: path, to: path, creates: true}
		if s.draft, err = e.hub.newDraft(path, content); err != nil {
			return err
		}
		return e.apply(&s)
	}
}
