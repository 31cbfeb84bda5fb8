// Package store holds all SQL: the schema, its migrations and every query.
//
// One goroutine writes. It runs concurrent writes in one transaction, so that
// they share an fsync, and hands the new log rows to the follower before any of
// them is acknowledged. Reads run on a pool of their own.
package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"sync/atomic"
)

// Store is one hub's database.
type Store struct {
	dialect         dialect
	readers, writer *sql.DB
	prepared        sync.Map // query → *sql.Stmt on readers
	statements      atomic.Int64

	jobs    chan *job
	closing chan struct{}
	running sync.WaitGroup

	follower follower
}

// dialect is what differs between databases.
type dialect interface {
	// schema gives the words that migrations are filled in with.
	schema() schemaWords
	// rebind rewrites a query's ? placeholders.
	rebind(query string) string
	// begin opens a transaction that no other writer can overtake.
	begin() string
	// commit ends it. head is the newest log position that it appended, or 0.
	commit(head int64) string
	// bound returns the context that statements run under.
	bound(ctx context.Context) (context.Context, context.CancelFunc)
	// explain turns a driver's error into one for callers.
	explain(err error) error
	// shared reports whether other processes write to the database too.
	shared() bool
}

// open migrates the database and starts its writer. It owns both pools.
func open(ctx context.Context, d dialect, readers, writer *sql.DB) (*Store, error) {
	s := &Store{dialect: d, readers: readers, writer: writer, jobs: make(chan *job), closing: make(chan struct{})}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.running.Go(s.writeLoop)
	err := s.Write(ctx, func(tx *Tx) error {
		if tx.Head().Position > 0 {
			return nil
		}
		_, err := tx.Touch("hub")
		return err
	})
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close finishes the write under way, and closes the database.
func (s *Store) Close() error {
	close(s.closing)
	s.running.Wait()
	return errors.Join(s.readers.Close(), s.writer.Close())
}

// Statements counts the SQL statements run so far.
func (s *Store) Statements() int64 { return s.statements.Load() }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	_, err := head(s.Reader(ctx))
	return err
}
