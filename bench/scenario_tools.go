package main

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"time"
)

// A toolCase is a call of an MCP tool, and the GraphQL operation that gives the same.
type toolCase struct {
	name string
	// arguments gives the tool's arguments for the i-th call. They are the operation's variables too.
	arguments func(h *toolHub, i int) object
	operation string
	// before, unless nil, runs before each call and is not timed.
	before func(h *toolHub, i int) error
	// want must be in every answer.
	want string
}

// A toolHub has 1,000 notes, a topic, a kb and a watch that has fired.
type toolHub struct {
	*hub
	path, word string
}

const (
	summaryFields = "path title type hash updatedAt"
	writtenFields = "{ cursor changes { event path previousPath hash note { warnings } } }"
	watchFields   = "{ id name status reason kb cadence webhook }"
	newWatch      = `mutation($name: String!) { createWatch(watch: {name: $name}) ` + watchFields + ` }`
	dropWatch     = `mutation($id: ID!) { deleteWatch(id: $id) }`
)

func fixed(arguments object) func(*toolHub, int) object {
	return func(*toolHub, int) object { return arguments }
}

func onePath(h *toolHub, _ int) object { return object{"path": h.path} }

var toolCases = []toolCase{
	{name: "search", want: "snippet", arguments: func(h *toolHub, _ int) object { return object{"query": h.word} },
		operation: `query($query: String!) { search(query: $query, first: 10) { hits { kb snippet note { ` + summaryFields + ` } } } }`},
	{name: "similar_notes", want: "snippet", arguments: onePath,
		operation: `query($path: String!) { similarNotes(path: $path) { kb snippet note { ` + summaryFields + ` } } }`},
	{name: "read_note", want: "updatedAt", arguments: onePath,
		operation: `query($path: String!) { note(path: $path) { content ` + summaryFields + ` } }`},
	{name: "list_notes", want: "updatedAt", arguments: fixed(object{}),
		operation: `{ notes(first: 50) { endCursor hasMore notes { ` + summaryFields + ` } } }`},
	{name: "changes_since", want: "CREATE", arguments: fixed(object{"from": "BEGINNING"}),
		operation: `query($from: Start!) { changesSince(from: $from, limit: 100) { nextCursor hasMore reset changes { event path previousPath hash at actor } } }`},
	{name: "edit_notes", want: "CREATE", operation: `mutation($edits: [NoteEdit!]!) { updateNotes(edits: $edits) ` + writtenFields + ` }`,
		arguments: func(_ *toolHub, i int) object {
			return object{"edits": []object{{"upsert": note{fmt.Sprint("new/", i, ".md"), prose()[i : i+noteBytes]}}}}
		}},
	{name: "publish", want: "CREATE", arguments: fixed(object{"topic": "jobs", "fields": object{"kind": "dig"}, "body": "text"}),
		operation: `mutation($topic: String!, $fields: JSON, $body: String!) { publish(topic: $topic, fields: $fields, body: $body) ` + writtenFields + ` }`},
	{name: "ask_note", want: `"c`, operation: `mutation($path: String!, $question: String!) { ask(path: $path, question: $question) }`,
		arguments: func(_ *toolHub, i int) object {
			return object{"path": fmt.Sprint("new/", i, ".md"), "question": "Why?", "waitSeconds": 0}
		}},
	{name: "acknowledge", want: "true", operation: `mutation($consumer: String!, $cursor: String!) { acknowledge(consumer: $consumer, cursor: $cursor) }`,
		arguments: func(h *toolHub, _ int) object { return object{"consumer": "worker", "cursor": h.origin} },
		before: func(h *toolHub, i int) (err error) {
			if err = h.write(note{fmt.Sprint("new/", i, ".md"), "text"}); err == nil {
				h.origin, err = h.head()
			}
			return err
		}},
	{name: "list_topics", want: "jobs", arguments: fixed(object{}), operation: `{ topics { name folder schema } }`},
	{name: "list_kbs", want: "self", arguments: fixed(object{}), operation: `{ kbs { name url } }`},
	{name: "list_watches", want: "ACTIVE", arguments: fixed(object{}), operation: `{ watches ` + watchFields + ` }`},
	{name: "read_inbox", want: "CREATE", arguments: fixed(object{}),
		operation: `{ inbox(first: 20) { id at watchName kb truncated reset changes { event path previousPath hash at actor } } }`},
	{name: "create_watch", want: "ACTIVE", arguments: fixed(object{"name": "new"}), operation: newWatch,
		before: func(h *toolHub, _ int) error { return h.call(h.key, dropWatch, object{"id": "new"}, nil) }},
	{name: "delete_watch", want: "true", arguments: fixed(object{"id": "doomed"}), operation: dropWatch,
		before: func(h *toolHub, _ int) error { return h.call(h.key, newWatch, object{"name": "doomed"}, nil) }},
}

func init() {
	var figures []figure
	for _, c := range toolCases {
		figures = append(figures, figure{unit: "ms " + c.name, lowerIsBetter: true, ratio: flat})
	}
	register(scenario{
		name:    "tools",
		title:   "the median call of each MCP tool, beside the GraphQL operation that gives the same",
		figures: figures,
		contenders: []contender{
			{"MCP", notewire, timeTools(func(h *toolHub, c toolCase, arguments object) request {
				call := object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": object{"name": c.name, "arguments": arguments}}
				return request{target: "/mcp", token: h.key, body: encode(call)}
			})},
			{"GraphQL", notewire, timeTools(func(h *toolHub, c toolCase, arguments object) request {
				return operation(h.key, c.operation, arguments)
			})},
		},
	})
}

func timeTools(form func(*toolHub, toolCase, object) request) func(*run) ([]float64, error) {
	return func(r *run) (medians []float64, err error) {
		h, err := r.startToolHub()
		if err != nil {
			return nil, err
		}
		_, err = r.timed(func() error {
			times := make([]float64, 200)
			for n, c := range toolCases {
				for i := range times {
					if times[i], err = h.timeCall(c, n*len(times)+i, form); err != nil {
						return fmt.Errorf("%s: %w", c.name, err)
					}
				}
				medians = append(medians, median(times))
			}
			return nil
		})
		return medians, err
	}
}

func (h *toolHub) timeCall(c toolCase, i int, form func(*toolHub, toolCase, object) request) (float64, error) {
	if c.before != nil {
		if err := c.before(h, i); err != nil {
			return 0, err
		}
	}
	call := form(h, c, c.arguments(h, i))
	began := time.Now()
	answer, err := h.client.do(call)
	elapsed := time.Since(began)
	failed := bytes.Contains(answer, []byte(`"isError":true`)) || bytes.Contains(answer, []byte(`"errors":`)) || bytes.Contains(answer, []byte(`"error":`))
	if err == nil && (failed || !bytes.Contains(answer, []byte(c.want))) {
		err = fmt.Errorf("the answer is %.300s", answer)
	}
	return milliseconds(elapsed), err
}

func (r *run) startToolHub() (*toolHub, error) {
	seeded, _, err := r.startSeededHub(1000)
	if err != nil {
		return nil, err
	}
	h := &toolHub{hub: seeded, path: "watched/a.md", word: strings.Fields(prose())[0]}
	err = errors.Join(
		h.call(h.key, `mutation {
			createTopic(name: "jobs", schema: {required: ["kind"]}) { name }
			createWatch(watch: {name: "old", debounceSeconds: 1, filter: {includePatterns: ["watched/**"]}}) { id } }`, nil, nil),
		h.addKb("self", h.hub, "**"),
		h.write(note{h.path, prose()[:noteBytes]}),
	)
	var inbox struct{ Inbox []struct{ ID string } }
	for began := time.Now(); err == nil && len(inbox.Inbox) == 0 && time.Since(began) < patience; time.Sleep(50 * time.Millisecond) {
		err = h.call(h.key, `{ inbox { id } }`, nil, &inbox)
	}
	return h, err
}
