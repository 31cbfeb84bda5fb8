package cli

import (
	"context"
	"path/filepath"

	"github.com/adrg/xdg"

	"github.com/notewire/notewire/internal/folder"
)

func init() {
	register(command{name: "sync", help: "Keep a folder of markdown and the hub equal.", group: groupNotes, grammar: &syncCommand{}})
}

type syncCommand struct {
	Dir             string `arg:"" notempty:"" help:"The folder."`
	Watch           bool   `xor:"preview" help:"Keep going, and pass on each change as it happens."`
	DryRun          bool   `xor:"preview" help:"List what would be done, and change nothing."`
	Kb              string `notempty:"" placeholder:"NAME" help:"Keep a read-only mirror of this remote knowledge base."`
	AllowMassDelete bool   `xor:"deletions" help:"Go on even if over 10 notes and over a quarter of all would be deleted."`
	Restore         bool   `xor:"deletions" help:"Copy back what is missing on either side, and delete nothing."`
	ScopeFlags
	Output
	Connection
}

func (c *syncCommand) Run(ctx context.Context) error {
	report := &folderReport{Output: c.Output, listing: true, dryRun: c.DryRun}
	options := folder.Options{
		Folder: c.Dir, StateDir: syncStateDir(), Scope: c.Scope(), Kb: c.Kb, Create: true,
		DryRun: c.DryRun, AllowMassDelete: c.AllowMassDelete, Restore: c.Restore, Report: report.event,
	}
	if !c.Watch {
		summary, err := folder.Sync(ctx, c.Client(), options)
		return report.conclude(summary, err, folder.Uploaded, folder.Downloaded)
	}
	return folder.Watch(ctx, c.Client(), options, func(summary folder.Summary) {
		_ = report.conclude(summary, nil, folder.Uploaded, folder.Downloaded) // A failed file does not end watching.
		tell("Watching %s for changes.", c.Dir)
	})
}

func syncStateDir() string { return filepath.Join(xdg.StateHome, "notewire", "sync") }
