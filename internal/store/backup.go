package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Backup writes the SQLite database in a file, as it is at one moment, to a new
// file that only its owner can read. It holds up no writer. It needs no Store,
// since opening one could migrate the database under a hub that is running.
func Backup(ctx context.Context, database, file string) error {
	if err := vacant(file); err != nil {
		return err
	}
	// The backup gets its name only once it is whole.
	draft, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+".*.partial")
	if err != nil {
		return fmt.Errorf("create the backup: %w", err)
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	if err := errors.Join(vacuumInto(ctx, database, draft.Name()), draft.Sync(), draft.Close()); err != nil {
		return fmt.Errorf("back up %s to %s: %w", database, file, err)
	}
	if err := vacant(file); err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}

func vacant(file string) error {
	if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("%s exists already; name a new file", file)
	}
	return nil
}

func vacuumInto(ctx context.Context, database, file string) error {
	from, err := sqliteAddress(database)
	if err != nil {
		return err
	}
	to, err := sqliteAddress(file)
	if err != nil {
		return err
	}
	db, err := sql.Open("sqlite", from+"?mode=rw&_pragma=busy_timeout(10000)")
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "VACUUM INTO ?", to)
	return errors.Join(err, db.Close())
}
