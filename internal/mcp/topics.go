package mcp

import (
	"context"
	"slices"

	"github.com/notewire/notewire/internal/hub"
)

type publishArguments struct {
	Topic          string         `json:"topic" jsonschema:"A topic from list_topics."`
	Fields         map[string]any `json:"fields,omitempty" jsonschema:"The message's front matter, which must meet the topic's schema."`
	Body           string         `json:"body,omitempty" jsonschema:"The message's markdown text."`
	IdempotencyKey string         `json:"idempotencyKey,omitempty"`
}

func (c caller) publish(ctx context.Context, in publishArguments) (writeResult, error) {
	written, err := c.hub.Publish(ctx, c.session, in.Topic, in.Fields, in.Body, in.IdempotencyKey)
	if err != nil {
		return writeResult{}, err
	}
	return c.describeWrite(ctx, written), nil
}

type topicsArguments struct {
	After string `json:"after,omitempty" jsonschema:"The name of the last topic on the page before."`
}

type topic struct {
	Name          string `json:"name"`
	Folder        string `json:"folder"`
	Schema        any    `json:"schema,omitempty" jsonschema:"The JSON Schema of the messages' fields."`
	SchemaOmitted bool   `json:"schemaOmitted,omitempty" jsonschema:"The topic has a schema that does not fit here."`
}

type topicsResult struct {
	Topics  []topic `json:"topics"`
	HasMore bool    `json:"hasMore"`
}

func (c caller) listTopics(ctx context.Context, in topicsArguments) (topicsResult, error) {
	found, err := c.hub.Topics(ctx, c.session)
	topics := []topic{}
	for _, t := range slices.DeleteFunc(found, func(t *hub.Topic) bool { return t.Name <= in.After }) {
		shown := topic{Name: t.Name, Folder: t.Folder, Schema: t.Schema}
		if len(encode(t.Schema)) > resultBytes {
			shown.Schema, shown.SchemaOmitted = nil, true
		}
		topics = append(topics, shown)
	}
	shown := fitting(topics)
	return topicsResult{Topics: topics[:shown], HasMore: shown < len(topics)}, err
}

type acknowledgeArguments struct {
	Consumer string `json:"consumer" jsonschema:"The name that changes_since got."`
	Cursor   string `json:"cursor" jsonschema:"The nextCursor of the page that you are done with."`
}

type acknowledgeResult struct {
	Stored bool `json:"stored" jsonschema:"False if the consumer was further on already."`
}

func (c caller) acknowledge(ctx context.Context, in acknowledgeArguments) (acknowledgeResult, error) {
	stored, err := c.hub.Acknowledge(ctx, c.session, in.Consumer, in.Cursor)
	return acknowledgeResult{stored}, err
}
