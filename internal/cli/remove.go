package cli

import (
	"context"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

// remove runs a mutation that takes $name and says whether there was such a thing.
// The kind is the name of its command.
func (c *Connection) remove(ctx context.Context, kind, name, mutation string) error {
	removed, err := client.Call[bool](ctx, c.Client(), mutation, client.Variables{"name": name})
	if err == nil && !removed {
		return missing(kind, name)
	}
	return err
}

// missing is the error for a name or id that the hub does not know.
func missing(kind, name string) error {
	return note.Errorf(note.NotFound, "there is no %s %q; list them with: notewire %[1]s ls", kind, name)
}
