package cli

import (
	"context"
	"slices"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

// credentials is what the key and token commands share.
type credentials struct {
	Output
	Connection
}

type credentialInfo struct {
	ID        string    `json:"id"`
	Kind      string    `json:"kind"`
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"createdAt"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
}

// create runs a mutation that returns a Credential. The secret stands alone on
// standard output, so that $(…) catches it.
func (c *credentials) create(ctx context.Context, noun, mutation string, variables client.Variables) error {
	created, err := client.Call[struct {
		ID     string `json:"id"`
		Secret string `json:"secret"`
	}](ctx, c.Client(), mutation, variables)
	if err != nil {
		return err
	}
	tell("This %s is shown only once. To end it, run: notewire %[1]s revoke %s", noun, created.ID)
	return c.Print(created, created.Secret)
}

func (c *credentials) list(ctx context.Context, kinds ...string) error {
	all, err := client.Call[[]credentialInfo](ctx, c.Client(), `{ credentials { id kind name createdAt expiresAt } }`, nil)
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(info credentialInfo) bool { return !slices.Contains(kinds, info.Kind) })
	return printList(c.Output, []string{"ID", "KIND", "NAME", "CREATED", "EXPIRES"}, all, func(info credentialInfo) []string {
		return []string{info.ID, info.Kind, info.Name, formatTime(info.CreatedAt), formatTime(info.ExpiresAt)}
	})
}

func (c *credentials) revoke(ctx context.Context, noun, id string) error {
	revoked, err := client.Call[bool](ctx, c.Client(), `mutation($id: ID!) { revokeCredential(id: $id) }`, client.Variables{"id": id})
	if err != nil {
		return err
	}
	if !revoked {
		// What was given may be a secret, so it is not repeated.
		return note.Errorf(note.NotFound, "there is no %s with that id; list the ids with: notewire %[1]s ls", noun)
	}
	tell("Revoked %s.", id)
	return nil
}
