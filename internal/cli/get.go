package cli

import (
	"context"

	"github.com/notewire/notewire/note"
)

func init() {
	register(command{name: "get", help: "Print a note.", group: groupNotes, grammar: &getCommand{}})
}

type getCommand struct {
	Path string `arg:"" help:"The note's path."`
	Kb   string `notempty:"" placeholder:"NAME" help:"Read from this remote knowledge base."`
	Output
	Connection
}

func (c *getCommand) Run(ctx context.Context) error {
	found, err := c.Client().Note(ctx, c.Path, c.Kb)
	switch {
	case err != nil:
		return err
	case found == nil:
		hint := "notewire ls"
		if c.Kb != "" {
			hint = "notewire search --kb " + c.Kb + " WORDS"
		}
		return note.Errorf(note.NotFound, "there is no note %q that you can read; look for it with: %s", c.Path, hint).With("path", c.Path)
	case c.JSON:
		return c.Print(found)
	}
	return printDocument(found.Content)
}
