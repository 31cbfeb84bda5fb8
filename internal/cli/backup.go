package cli

import (
	"context"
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
	switch {
	case c.File == "-":
		return usagef("a backup cannot go to standard output; name a new file")
	case dir.OnPostgres():
		return fmt.Errorf("the hub of the data folder %s is kept in PostgreSQL; back it up with: pg_dump --format=custom --file FILE URL", dir)
	case !dir.OnSQLite():
		return fmt.Errorf("the data folder %s holds no hub; name the right one with --data, or use pg_dump for a hub on PostgreSQL", dir)
	}
	progress("Backing up")
	if err := store.Backup(ctx, dir.Database(), c.File); err != nil {
		return err
	}
	tell("Saved %s. To restore it, copy it to %s in a new folder, and run: notewire serve --data FOLDER --new-admin-key", c.File, filepath.Base(dir.Database()))
	return nil
}
