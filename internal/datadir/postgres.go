package datadir

import (
	"fmt"
	"os"
)

func (d Dir) postgresMark() string { return d.file("on-postgres") }

// MarkPostgres records that the folder's hub is kept in PostgreSQL.
func (d Dir) MarkPostgres() error {
	return os.WriteFile(d.postgresMark(), []byte("This folder's hub is kept in PostgreSQL. Start it with --db.\n"), 0o600)
}

// OnPostgres reports whether MarkPostgres was called. Any SQLite file is then out of date.
func (d Dir) OnPostgres() bool { return exists(d.postgresMark()) }

// OnSQLite reports whether the folder holds a hub's database.
func (d Dir) OnSQLite() bool { return exists(d.Database()) && !d.OnPostgres() }

// CheckDatabase refuses to start the folder's hub on the other kind of database,
// which would replace its key or revive an old copy of it.
func (d Dir) CheckDatabase(postgres bool) error {
	switch {
	case postgres && d.OnSQLite():
		return fmt.Errorf("the data folder %s holds a hub on SQLite; move that with notewire copy --to URL, or give this node another --data", d)
	case !postgres && d.OnPostgres():
		return fmt.Errorf("the hub of the data folder %s is kept in PostgreSQL; pass --db URL, or remove %s to use SQLite here", d, d.postgresMark())
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
