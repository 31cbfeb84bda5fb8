package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A hub is a Notewire server. Its notes are written by a user with a write
// glob, not by the API key, so that writes are checked too.
type hub struct {
	*process
	writer  string
	content bool
	// origin is the cursor that stood at the head when readers were last added.
	origin string
}

// startHub starts a hub on a fresh data folder, with more flags for `serve`.
func (r *run) startHub(flags ...string) (*hub, error) {
	dir, err := r.folder()
	if err != nil {
		return nil, err
	}
	h, err := r.startHubIn(dir, flags...)
	if err != nil {
		return nil, err
	}
	// Hubs that share a database must not take each other's name.
	tokens, err := h.addUsers(fmt.Sprint("writer", len(r.processes), "-"), []object{{"write": []string{"**"}}})
	if err != nil {
		return nil, err
	}
	h.writer = tokens[0]
	return h, nil
}

func (r *run) startHubIn(dir string, flags ...string) (*hub, error) {
	command := []string{binary(notewire.name), "serve", "--data", dir, "--listen", "127.0.0.1:0"}
	p, err := r.launch(dir, slices.Concat(command, strings.Fields(*hubFlagsFlag), flags)...)
	return &hub{process: p}, err
}

func operation(token, query string, variables object) request {
	return request{target: "/graphql", token: token, body: encode(object{"query": query, "variables": variables})}
}

// call runs a GraphQL operation, and decodes its data into result unless that is nil.
func (h *hub) call(token, query string, variables object, result any) error {
	answer, err := h.client.do(operation(token, query, variables))
	if err != nil {
		return err
	}
	if err := refusal(answer); err != nil || result == nil {
		return err
	}
	return json.Unmarshal(answer, &struct{ Data any }{result})
}

// addUsers makes a user for each access, and returns their tokens.
func (h *hub) addUsers(prefix string, accesses []object) ([]string, error) {
	const batch = 50
	tokens := make([]string, len(accesses))
	return tokens, inParallel((len(accesses)+batch-1)/batch, writers, func(b int) error {
		var declared, fields strings.Builder
		variables := object{}
		from, to := b*batch, min((b+1)*batch, len(accesses))
		for i := from; i < to; i++ {
			variables[fmt.Sprint("a", i)] = accesses[i]
			fmt.Fprintf(&declared, "$a%d: AccessInput ", i)
			fmt.Fprintf(&fields, `u%[1]d: createUser(name: "%[2]s%[1]d", access: $a%[1]d) { name }
				t%[1]d: createPersonalToken(user: "%[2]s%[1]d") { secret } `, i, prefix)
		}
		var made map[string]struct{ Secret string }
		err := h.call(h.key, fmt.Sprintf("mutation(%s) { %s }", &declared, &fields), variables, &made)
		for i := from; i < to; i++ {
			tokens[i] = made[fmt.Sprint("t", i)].Secret
		}
		return err
	})
}

func (h *hub) addReaders(n int) ([]string, error) {
	accesses := make([]object, n)
	for i := range accesses {
		accesses[i] = object{"read": []string{shared + "/**", ownFolder(i) + "/**"}}
	}
	tokens, err := h.addUsers("reader", accesses)
	if err != nil {
		return nil, err
	}
	h.origin, err = h.head()
	return tokens, err
}

// addKb lets h read the provider's notes that match a glob. Each calls the other by the same name.
func (h *hub) addKb(name string, provider *hub, glob string) error {
	var made struct{ InvitePeer struct{ Invite string } }
	err := provider.call(provider.key, `mutation($name: String!, $glob: String!) { invitePeer(name: $name, access: {read: [$glob]}) { invite } }`,
		object{"name": name, "glob": glob}, &made)
	if err != nil {
		return err
	}
	return h.call(h.key, `mutation($name: String!, $invite: String!) { addKb(name: $name, invite: $invite) { name } }`,
		object{"name": name, "invite": made.InvitePeer.Invite}, nil)
}

// awaitIndex waits until the search index has every note.
func (h *hub) awaitIndex() error {
	for deadline := time.Now().Add(10 * patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		metrics, err := h.client.do(request{method: "GET", target: "/metrics", token: h.key})
		if err != nil || bytes.Contains(metrics, []byte("\nnotewire_unindexed_notes 0\n")) {
			return err
		}
	}
	return errors.New("the search index does not catch up")
}

func (h *hub) write(n note) error { return h.store([]note{n}) }

func (h *hub) store(notes []note) error {
	edits := make([]struct {
		Upsert note `json:"upsert"`
	}, len(notes))
	for i, n := range notes {
		edits[i].Upsert = n
	}
	return h.call(h.writer, `mutation($edits: [NoteEdit!]!) { updateNotes(edits: $edits) { cursor } }`,
		object{"edits": edits}, nil)
}
