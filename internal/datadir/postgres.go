package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

func (d Dir) postgresMark() string { return d.file("on-postgres") }

// MarkPostgres records that the folder's hub is kept in PostgreSQL.
func (d Dir) MarkPostgres() error {
	return os.WriteFile(d.postgresMark(), []byte("This folder's hub is kept in PostgreSQL. Start it with --db.\n"), 0o600)
}

// onPostgres reports whether MarkPostgres was called. Any SQLite file is then out of date.
func (d Dir) onPostgres() bool {
	_, err := os.Stat(d.postgresMark())
	return err == nil
}

// ErrOnPostgres means that the folder's hub is not kept in the folder.
var ErrOnPostgres = errors.New("is kept in PostgreSQL")

// CheckSQLite says why the folder holds no hub on SQLite, if it does not.
func (d Dir) CheckSQLite() error {
	switch _, err := os.Stat(d.Database()); {
	case d.onPostgres():
		return fmt.Errorf("the hub of the data folder %s %w", d, ErrOnPostgres)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the data folder %s holds no hub; name the right one with --data", d)
	case err != nil:
		return fmt.Errorf("cannot look into the data folder (%w); run this as the hub's user", err)
	}
	return nil
}

// CheckDatabase refuses to start the folder's hub on the other kind of database,
// which would replace its key or revive an old copy of it.
func (d Dir) CheckDatabase(postgres bool) error {
	switch {
	case postgres && d.CheckSQLite() == nil:
		return fmt.Errorf("the data folder %s holds a hub on SQLite; move that with notewire copy --to URL, or give this node another --data", d)
	case !postgres && d.onPostgres():
		return fmt.Errorf("the hub of the data folder %s is kept in PostgreSQL; pass --db URL, or remove %s to use SQLite here", d, d.postgresMark())
	}
	return nil
}
