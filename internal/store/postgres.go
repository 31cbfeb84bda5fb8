package store

import (
	"context"
	"errors"
)

// OpenPostgres opens a database that other nodes may share.
func OpenPostgres(context.Context, string) (*Store, error) {
	return nil, errors.New("this build has no PostgreSQL support")
}
