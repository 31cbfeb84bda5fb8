package cli

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/notewire/notewire/internal/client"
)

func init() {
	register(command{name: "topic", help: "Make topics, and publish to them.", group: groupFollow, grammar: &topicCommand{}})
}

type topicCommand struct {
	Create  topicCreate  `cmd:"" aliases:"add" help:"Make topics/NAME/ a topic."`
	Ls      topicLs      `cmd:"" aliases:"list" help:"List the topics that you may use."`
	Publish topicPublish `cmd:"" help:"Publish a message, and print its path."`
	Rm      topicRm      `cmd:"" aliases:"remove" help:"Remove a topic, and keep its notes."`
	Output
	Connection
}

type topic struct {
	Name   string          `json:"name"`
	Folder string          `json:"folder"`
	Schema json.RawMessage `json:"schema"`
}

func (t topic) columns() []string {
	if string(t.Schema) == "null" {
		return []string{t.Name, t.Folder, "no schema"}
	}
	return []string{t.Name, t.Folder, "schema"}
}

type topicCreate struct {
	Name   string `arg:"" help:"The topic's name, which is kept in lower case."`
	Schema string `notempty:"" placeholder:"FILE" help:"A JSON Schema for the messages' front matter: a file, - for standard input, or the JSON itself."`
}

func (c *topicCreate) Run(ctx context.Context, parent *topicCommand) error {
	variables := client.Variables{"name": c.Name}
	if c.Schema != "" {
		schema, err := readObject(ctx, "--schema", c.Schema)
		if err != nil {
			return err
		}
		variables["schema"] = schema
	}
	const mutation = `mutation($name: String!, $schema: JSON) { createTopic(name: $name, schema: $schema) { name folder schema } }`
	created, err := client.Call[topic](ctx, parent.Client(), mutation, variables)
	if err != nil {
		return err
	}
	return parent.Print(created, created.columns()...)
}

// readObject reads a flag that is a JSON object, or names a file of one.
func readObject(ctx context.Context, flag, value string) (object map[string]json.RawMessage, err error) {
	if !strings.HasPrefix(strings.TrimSpace(value), "{") {
		if value, err = readText(ctx, value); err != nil {
			return nil, err
		}
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(value), &object)); ok {
		return nil, usagef("%s is not JSON: line %d: %v", flag, 1+strings.Count(value[:syntax.Offset], "\n"), syntax)
	}
	if object == nil {
		return nil, usagef("%s is not a JSON object; put it in braces", flag)
	}
	return object, nil
}

type topicLs struct{}

func listTopics(ctx context.Context, hub *client.Client) ([]topic, error) {
	return client.Call[[]topic](ctx, hub, `{ topics { name folder schema } }`, nil)
}

func (*topicLs) Run(ctx context.Context, parent *topicCommand) error {
	topics, err := listTopics(ctx, parent.Client())
	if err != nil {
		return err
	}
	if len(topics) == 0 && !parent.JSON {
		tell("No topics.")
	}
	return printList(parent.Output, []string{"NAME", "FOLDER", "SCHEMA"}, topics, topic.columns)
}

type topicPublish struct {
	Name           string   `arg:"" help:"The topic."`
	Body           string   `arg:"" optional:"" help:"The message's text, or - for standard input."`
	Field          []string `short:"F" sep:"none" placeholder:"NAME=VALUE" help:"A front-matter field. A value that is JSON, such as 3 or true, counts as that. Repeatable."`
	Fields         string   `notempty:"" placeholder:"JSON" help:"Front-matter fields as a JSON object, or a file of one."`
	IdempotencyKey string   `notempty:"" placeholder:"KEY" help:"Makes it safe to run the same command again within a day."`
}

func (c *topicPublish) Run(ctx context.Context, parent *topicCommand) error {
	if c.Body == "" && len(c.Field) == 0 && c.Fields == "" {
		return usagef("the message is empty; give its text, - to read that from standard input, or --field")
	}
	if c.Body == "-" && c.Fields == "-" {
		return usagef("standard input can give the text or --fields, but not both")
	}
	fields, err := c.fields(ctx)
	if err == nil && c.Body == "-" {
		c.Body, err = readText(ctx, "-")
	}
	if err != nil {
		return err
	}
	const mutation = `mutation($topic: String!, $fields: JSON, $body: String!, $key: String) {
		publish(topic: $topic, fields: $fields, body: $body, idempotencyKey: $key) { cursor changes { ` + client.ChangeFields + ` } } }`
	variables := client.Variables{"topic": c.Name, "fields": fields, "body": c.Body, "key": c.IdempotencyKey}
	result, err := client.Call[client.UpdateResult](ctx, parent.Client(), mutation, variables)
	switch {
	case err != nil:
		return err
	case parent.JSON:
		return parent.Print(result)
	}
	return printList(parent.Output, nil, result.Changes, func(change client.Change) []string { return []string{change.Path} })
}

func (c *topicPublish) fields(ctx context.Context) (fields map[string]json.RawMessage, err error) {
	fields = map[string]json.RawMessage{}
	if c.Fields != "" {
		if fields, err = readObject(ctx, "--fields", c.Fields); err != nil {
			return nil, err
		}
	}
	for _, field := range c.Field {
		name, value, found := strings.Cut(field, "=")
		if !found || name == "" {
			return nil, usagef("--field %q is not NAME=VALUE", field)
		}
		if fields[name] = json.RawMessage(value); !json.Valid(fields[name]) {
			fields[name] = json.RawMessage(jsonLines(value))
		}
	}
	return fields, nil
}

type topicRm struct {
	Name string `arg:"" help:"The topic."`
}

func (c *topicRm) Run(ctx context.Context, parent *topicCommand) error {
	return parent.remove(ctx, "topic", c.Name, `mutation($name: String!) { removeTopic(name: $name) }`)
}
