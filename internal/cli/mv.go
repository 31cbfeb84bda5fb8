package cli

import (
	"context"
	"path"
	"strings"

	"github.com/notewire/notewire/note"
)

func init() {
	register(command{name: "mv", aliases: []string{"move"}, help: "Give a note another path. It keeps its history.", group: groupNotes, grammar: &mvCommand{}})
}

type mvCommand struct {
	Path       string `arg:"" help:"The note's path."`
	To         string `arg:"" help:"The new path, or a folder with a slash at its end."`
	ExpectHash string `notempty:"" placeholder:"HASH" help:"Fail unless the note has this hash."`
	writer
}

func (c *mvCommand) Run(ctx context.Context) error {
	to := c.To
	if strings.HasSuffix(to, "/") {
		to += path.Base(c.Path)
	}
	return c.write(ctx, note.Edit{Move: &note.MoveEdit{Path: c.Path, To: to, ExpectedHash: condition(c.ExpectHash)}})
}
