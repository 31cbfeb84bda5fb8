package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// afterScript holds, by format, the part of a migration that SQL cannot do.
var afterScript = map[int64]func(context.Context, *sql.Tx) error{6: fillBeforeTerms}

// schemaWords fills in a migration, which is a template that serves every dialect.
type schemaWords struct {
	goose goose.Dialect

	Postgres bool
	// Key is a 64-bit primary key. Text compares byte by byte.
	Key, Text, Bytes string
}

func (s *Store) migrate(ctx context.Context) error {
	words := s.dialect.schema()
	migrations, err := loadMigrations(words)
	if err != nil {
		return err
	}
	if words.Postgres {
		// goose's own lock covers neither the making of its table nor the check below.
		unlock, err := lockSchema(ctx, s.readers)
		if err != nil {
			return err
		}
		defer unlock()
	}
	provider, err := goose.NewProvider(words.goose, s.writer, nil, goose.WithGoMigrations(migrations...), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	found, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if found > known {
		return fmt.Errorf("the database has format %d, from a newer release, and this one knows formats up to %d; upgrade notewire", found, known)
	}
	_, err = provider.Up(ctx)
	return err
}

func loadMigrations(words schemaWords) ([]*goose.Migration, error) {
	files, err := template.ParseFS(migrationFiles, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	var migrations []*goose.Migration
	for _, file := range files.Templates() {
		version, err := goose.NumericComponent(file.Name())
		if err != nil {
			return nil, err
		}
		var script strings.Builder
		if err := file.Execute(&script, words); err != nil {
			return nil, err
		}
		up := &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			if _, err := tx.ExecContext(ctx, script.String()); err != nil || afterScript[version] == nil {
				return err
			}
			return afterScript[version](ctx, tx)
		}}
		migrations = append(migrations, goose.NewGoMigration(version, up, nil))
	}
	return migrations, nil
}
