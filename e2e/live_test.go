package e2e

import (
	"fmt"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestLiveNotesFollowWritesAndAccess(t *testing.T) {
	t.Parallel()
	const (
		open  = "---\ntype: task\nstatus: open\n---\n"
		query = `subscription { liveNotes(filter: {types: ["task"]}, where: [{field: "status", equals: "open"}], first: 1) { totalCount notes { path } } }`
	)
	hub := hubtest.Start(t)
	hub.NewUser(t, "ada", access{Read: []string{"b/**"}})
	token := hub.NewToken(t, "ada")
	revoked, other := hub.As(token.Secret).Open(t, query, nil), hub.As(hub.NewToken(t, "ada").Secret).Open(t, query, nil)
	want := func(want string, streams ...*hubtest.Stream) {
		t.Helper()
		for _, stream := range streams {
			list := hubtest.Value[struct {
				TotalCount int
				Notes      []struct{ Path string }
			}](t, stream.Next(t).Response)
			if got := fmt.Sprint(list); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
	want("{0 []}", revoked, other)
	hub.Admin.Put(t, "a/1.md", open)
	hub.Admin.Put(t, "b/1.md", open)
	want("{1 [{b/1.md}]}", revoked, other)
	hub.SetUserAccess(t, "ada", access{Read: []string{"**"}})
	want("{2 [{a/1.md}]}", revoked, other)

	hub.Revoke(t, token.ID)
	revoked.Rest(t)[0].Refused(t, "UNAUTHENTICATED")
	hub.Admin.Put(t, "b/1.md", "---\ntype: task\nstatus: done\n---\n")
	want("{1 [{a/1.md}]}", other)
}
