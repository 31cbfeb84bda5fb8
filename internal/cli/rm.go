package cli

import (
	"context"
	"slices"

	"github.com/notewire/notewire/note"
)

func init() {
	register(command{name: "rm", aliases: []string{"remove"}, help: "Remove notes. Their history stays.", group: groupNotes, grammar: &rmCommand{}})
}

type rmCommand struct {
	Paths      []string `arg:"" name:"path" help:"The notes' paths. All are removed, or none."`
	ExpectHash string   `notempty:"" placeholder:"HASH" help:"Fail unless the note has this hash."`
	writer
}

func (c *rmCommand) Run(ctx context.Context) error {
	paths := slices.Compact(slices.Sorted(slices.Values(c.Paths)))
	if c.ExpectHash != "" && len(paths) > 1 {
		return usagef("--expect-hash goes with one path")
	}
	edits := make([]note.Edit, len(paths))
	for i, path := range paths {
		edits[i].Hide = &note.HideEdit{Path: path, ExpectedHash: condition(c.ExpectHash)}
	}
	return c.write(ctx, edits...)
}
