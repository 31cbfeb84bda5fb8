// Package hubfixture runs a hub inside a test's own process, where time can be fake.
package hubfixture

import (
	"sync"
	"testing"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/store/storetest"
	"github.com/notewire/notewire/note"
)

// Hub is a running hub on SQLite, with a session of its admin.
type Hub struct {
	Store *store.Store
	Auth  *auth.Service
	Notes *hub.Hub
	Admin *auth.Session
}

// New starts a hub, which stops at the end of the test.
func New(t *testing.T) *Hub {
	t.Helper()
	h := &Hub{Store: storetest.SQLite(t)}
	var err error
	h.Auth, err = auth.Open(t.Context(), h.Store, note.DefaultLimits(), func(string) error { return nil }, false)
	check(t, err)
	h.Notes, err = hub.Open(t.Context(), h.Store, h.Auth, note.DefaultLimits())
	check(t, err)
	admin, err := h.Auth.User(t.Context(), "admin")
	check(t, err)
	h.Admin = h.Auth.ActFor(admin.ID)
	var running sync.WaitGroup
	running.Go(func() { h.Notes.Run(t.Context()) })
	t.Cleanup(running.Wait)
	return h
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// User adds a user, and returns a session of theirs.
func (h *Hub) User(t *testing.T, name string, rules acl.Rules) *auth.Session {
	t.Helper()
	user, err := h.Auth.CreateUser(t.Context(), h.Admin, name, rules, false)
	check(t, err)
	return h.Auth.ActFor(user.ID)
}

// Grant replaces a user's access.
func (h *Hub) Grant(t *testing.T, name string, rules acl.Rules) {
	t.Helper()
	_, err := h.Auth.SetUserAccess(t.Context(), h.Admin, name, rules)
	check(t, err)
}

// Edit makes one write as the admin.
func (h *Hub) Edit(t *testing.T, edits ...note.Edit) {
	t.Helper()
	_, err := h.Notes.Update(t.Context(), h.Admin, edits, "")
	check(t, err)
}

// Put creates or replaces a note.
func (h *Hub) Put(t *testing.T, path, content string) {
	t.Helper()
	h.Edit(t, Upsert(path, content))
}

// Upsert is the edit that creates or replaces a note.
func Upsert(path, content string) note.Edit {
	return note.Edit{Upsert: &note.UpsertEdit{Path: path, Content: content}}
}

// Move is the edit that moves a note.
func Move(path, to string) note.Edit { return note.Edit{Move: &note.MoveEdit{Path: path, To: to}} }

// Hide is the edit that hides a note.
func Hide(path string) note.Edit { return note.Edit{Hide: &note.HideEdit{Path: path}} }
