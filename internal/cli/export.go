package cli

import (
	"context"

	"github.com/notewire/notewire/internal/folder"
)

func init() {
	register(command{name: "export", help: "Write the notes out as plain files.", group: groupNotes, grammar: &exportCommand{}})
}

type exportCommand struct {
	Dir string `arg:"" notempty:"" help:"The folder. No file in it is replaced or removed."`
	ScopeFlags
	Output
	Connection
}

func (c *exportCommand) Run(ctx context.Context) error {
	report := &folderReport{Output: c.Output}
	summary, err := folder.Export(ctx, c.Client(), c.Dir, c.Scope(), report.event)
	return report.conclude(summary, err, folder.Exported, folder.Unchanged)
}
