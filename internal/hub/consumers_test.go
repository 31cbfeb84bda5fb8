package hub_test

import (
	"testing"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub/hubfixture"
	"github.com/notewire/notewire/internal/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestConsumersGoWithTheirReaderAndNotWithItsToken(t *testing.T) {
	h, ctx := hubfixture.New(t), t.Context()
	all := acl.Rules{Read: []string{"**"}}
	h.User(t, "ada", all)
	token, key := must(h.Auth.CreatePersonalToken(ctx, h.Admin, "ada")), must(h.Auth.CreateAPIKey(ctx, h.Admin, "spare"))
	sessions := []*auth.Session{h.Admin}
	for _, secret := range []string{token.Secret, key.Secret} {
		minter := must(h.Auth.Bearer(ctx, secret))
		sessions = append(sessions, minter, must(h.Auth.Bearer(ctx, must(h.Auth.CreateScopedToken(ctx, minter, all, 60)))))
	}
	var readers []string
	for _, session := range sessions {
		must(h.Notes.Acknowledge(ctx, session, "worker", h.Notes.Head().String()))
		readers = append(readers, must(session.Reader(ctx)).ID)
	}
	err := h.Store.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.SetMuted(readers[1], "admin", true)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	want := func(after string, counts ...int) {
		t.Helper()
		for i, reader := range readers {
			if got := must(h.Store.Reader(ctx).CountConsumers(reader)); got != counts[i] {
				t.Errorf("after %s, %s has %d consumers", after, reader, got)
			}
		}
	}
	must(h.Auth.Revoke(ctx, h.Admin, token.ID))
	want("the user's token", 1, 1, 1, 1, 1)
	must(h.Auth.RemoveUser(ctx, h.Admin, "ada"))
	want("the user", 1, 0, 0, 1, 1)
	if mutes := must(h.Store.Reader(ctx).Mutes(readers[1])); len(mutes) > 0 {
		t.Errorf("the removed user still mutes %v", mutes)
	}
	must(h.Auth.Revoke(ctx, h.Admin, key.ID))
	want("the key", 1, 0, 0, 0, 0)
}
