package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// world is a hub, and a model of it that shares none of its code.
type world struct {
	hub    *hubtest.Hub
	random *rand.Rand
	notes  map[string]string
	grants map[string]access
}

var tokenScope = access{Subgraphs: []string{"red"}, Read: []string{"a/**"}}

func newWorld(t *testing.T, seed uint64) (*world, []*keeper) {
	// Small pages cut snapshots into many, and heartbeats bring every stream to the head.
	hub := hubtest.Start(t, "--max-page-bytes", "100", "--heartbeat", "20ms")
	w := &world{hub: hub, random: rand.New(rand.NewPCG(seed, 0)), notes: map[string]string{}, grants: map[string]access{}}
	hub.SetPublicAccess(t, access{Read: []string{"nowhere/**"}})
	ada := hub.NewUser(t, "ada", access{})
	keepers := []*keeper{{name: "peer", client: hub.InvitePeer(t, "peer", access{}).Client()}}
	for _, streams := range []bool{false, true} {
		keepers = append(keepers,
			&keeper{name: "key", client: hub.Admin, streams: streams},
			&keeper{name: "key", client: hub.Admin, streams: streams, Mirror: hubtest.Mirror{Filter: vars{"excludePatterns": []string{"b/**"}}}},
			&keeper{name: "ada", client: ada, streams: streams},
			&keeper{name: "ada", client: ada, streams: streams, Mirror: hubtest.Mirror{Filter: vars{"types": []string{"task"}}}},
			&keeper{name: "token", client: hub.As(ada.Mint(t, tokenScope, 3600)), streams: streams},
			&keeper{name: "public", client: hub.Anonymous(), streams: streams},
		)
	}
	return w, keepers
}

func (w *world) readable(name, path string) bool {
	allows := func(a access) bool {
		return slices.ContainsFunc(a.Subgraphs, func(s string) bool { return strings.Contains(w.notes[path], "subgraph: "+s) }) ||
			slices.ContainsFunc(a.Read, func(glob string) bool { return strings.HasPrefix(path, strings.TrimSuffix(glob, "**")) })
	}
	return name == "key" || allows(w.grants["public"]) || allows(w.grants[name]) || name == "token" && allows(tokenScope) && allows(w.grants["ada"])
}

func (w *world) visible(k *keeper) map[string]string {
	notes := maps.Clone(w.notes)
	maps.DeleteFunc(notes, func(path, content string) bool {
		return !w.readable(k.name, path) ||
			k.Filter["excludePatterns"] != nil && strings.HasPrefix(path, "b/") ||
			k.Filter["types"] != nil && !strings.Contains(content, "type: task")
	})
	return notes
}

// checkPage checks that a page that was made just now shows only notes that the
// reader can read now, as they are now, and that the promise holds after it.
func (w *world) checkPage(t *testing.T, k *keeper, page hubtest.Page) {
	for _, c := range page.Changes {
		switch {
		case c.Event == "REMOVE" && c != (hubtest.Change{Event: c.Event, Path: c.Path}),
			c.Event != "REMOVE" && c.Note == nil && k.name != "key",
			c.Note != nil && (!w.readable(k.name, c.Note.Path) || c.Note.Content != w.notes[c.Note.Path]):
			t.Fatalf("%s got %+v with %+v, under %+v", k.name, c, c.Note, w.grants)
		}
	}
	if !page.HasMore {
		hubtest.SameNotes(t, k.Notes, w.visible(k))
	}
}

// mutation is a write that the model has already made.
type mutation struct {
	query string
	vars  vars
}

func (c mutation) try(w *world) error {
	response, err := w.hub.Admin.Try(c.query, c.vars)
	if err == nil && len(response.Errors) > 0 {
		return fmt.Errorf("%v: %s", c.vars, response)
	}
	return err
}

func (c mutation) run(t *testing.T, w *world) { w.hub.Admin.Do(t, c.query, c.vars).OK(t) }

func (w *world) change() mutation {
	if w.random.IntN(8) > 0 {
		edits := make([]vars, 1+w.random.IntN(3))
		for i := range edits {
			edits[i] = w.edit()
		}
		return mutation{hubtest.UpdateNotes, vars{"edits": edits}}
	}
	name := pick(w.random, []string{"ada", "ada", "peer", "public"})
	w.grants[name] = access{
		Subgraphs: []string{pick(w.random, []string{"red", "blue", "none"})},
		Read:      []string{pick(w.random, []string{"a/**", "b/**", "a/deep/**", "nowhere/**"})},
	}
	return mutation{map[string]string{
		"ada":    `mutation($a: AccessInput!) { setUserAccess(name: "ada", access: $a) { name } }`,
		"peer":   `mutation($a: AccessInput!) { setPeerAccess(name: "peer", access: $a) { all } }`,
		"public": `mutation($a: AccessInput!) { setPublicAccess(access: $a) { all } }`,
	}[name], vars{"a": w.grants[name]}}
}

// place returns a random path, spelt as the note that is there if there is one.
func (w *world) place() (path string, taken bool) {
	path = pick(w.random, []string{"a/", "a/deep/", "b/", "c/"}) + pick(w.random, []string{"x", "X", "y", "z"}) + ".md"
	for other := range w.notes {
		if strings.EqualFold(other, path) {
			return other, true
		}
	}
	return path, false
}

func (w *world) edit() vars {
	path, taken := w.place()
	to, occupied := w.place()
	content := w.notes[path]
	if to == path && strings.HasSuffix(path, "x.md") {
		to, occupied = strings.TrimSuffix(path, "x.md")+"X.md", false
	}
	switch kind := w.random.IntN(6); {
	case taken && kind < 2:
		delete(w.notes, path)
		return hubtest.Hide(path)
	case taken && kind < 5 && !occupied:
		delete(w.notes, path)
		w.notes[to] = content
		return hubtest.Move(path, to)
	case taken && kind == 2:
		w.notes[path] += "+"
		return hubtest.Append(path, "+")
	default:
		w.notes[path] = fmt.Sprintf("---\nsubgraph: %s\ntype: %s\n---\n%d",
			pick(w.random, []string{"red", "blue", ""}), pick(w.random, []string{"task", "idea"}), w.random.Uint32())
		return hubtest.Upsert(path, w.notes[path])
	}
}
