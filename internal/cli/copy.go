package cli

import (
	"context"
	"errors"
	"fmt"

	"al.essio.dev/pkg/shellescape"

	"github.com/notewire/notewire/internal/datadir"
	"github.com/notewire/notewire/internal/store"
)

func init() {
	register(command{name: "copy", help: "Move a stopped hub from SQLite to PostgreSQL.", group: groupHub, grammar: &copyCommand{}})
}

type copyCommand struct {
	To   string `required:"" notempty:"" placeholder:"URL" help:"An empty PostgreSQL database."`
	Data string `notempty:"" default:"./notewire-data" placeholder:"DIR" help:"The hub's data folder (default: ${default})."`
}

func (c *copyCommand) Run(ctx context.Context) (err error) {
	dir := datadir.Dir(c.Data)
	if err := dir.CheckSQLite(); err != nil {
		return fmt.Errorf("nothing to copy: %w", err)
	}
	release, err := dir.Hold()
	if err != nil {
		return fmt.Errorf("only a stopped hub can be copied: %w", err)
	}
	defer func() { err = errors.Join(err, release()) }()
	db, err := store.OpenSQLite(ctx, dir.Database())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if err := db.CopyTo(ctx, c.To, func(table string, rows int64) { progress("Copying %s: %d rows", table, rows) }); err != nil {
		return err
	}
	tell("Copied the hub. Start it with that URL:\n  notewire serve --data %s --db URL", shellescape.Quote(c.Data))
	return dir.MarkPostgres()
}
