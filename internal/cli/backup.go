package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/notewire/notewire/internal/datadir"
	"github.com/notewire/notewire/internal/store"
)

func init() {
	register(command{name: "backup", help: "Save the local hub's database to a file, while it runs or not.", group: groupHub, grammar: &backupCommand{}})
}

type backupCommand struct {
	File string `arg:"" notempty:"" help:"A new file. It will hold every note and the hub's signing secrets."`
	Data string `notempty:"" default:"./notewire-data" placeholder:"DIR" help:"The hub's data folder (default: ${default})."`
}

func (c *backupCommand) Run(ctx context.Context) error {
	dir := datadir.Dir(c.Data)
	switch err := dir.CheckSQLite(); {
	case c.File == "-":
		return usagef("a backup cannot go to standard output; name a new file")
	case errors.Is(err, datadir.ErrOnPostgres):
		return fmt.Errorf("%w; back it up with: pg_dump --format=custom --file FILE URL", err)
	case err != nil:
		return err
	}
	progress("Backing up")
	if err := store.Backup(ctx, dir.Database(), c.File); err != nil {
		return err
	}
	tell("Saved %s. To restore it, copy it to %s in a new folder, and run: notewire serve --data FOLDER --new-admin-key", c.File, filepath.Base(dir.Database()))
	return nil
}
