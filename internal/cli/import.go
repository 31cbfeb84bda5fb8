package cli

import (
	"context"

	"github.com/notewire/notewire/internal/folder"
)

func init() {
	register(command{name: "import", help: "Copy a folder of markdown into the hub.", group: groupNotes, grammar: &importCommand{}})
}

type importCommand struct {
	Dir string `arg:"" notempty:"" help:"The folder."`
	ScopeFlags
	Output
	Connection
}

func (c *importCommand) Run(ctx context.Context) error {
	report := &folderReport{Output: c.Output}
	summary, err := folder.Import(ctx, c.Client(), c.Dir, c.Scope(), report.event)
	return report.conclude(summary, err, folder.Created, folder.Updated, folder.Unchanged)
}
