// Package store holds all SQL: the schema, its migrations and every query.
//
// One goroutine writes. It runs concurrent writes in one transaction, so that
// they share an fsync, and hands the new log rows to the follower before any of
// them is acknowledged. Reads run on a pool of their own.
//
// On PostgreSQL each node has such a writer. They take turns under one lock that
// is held until commit, so the log's order is the order of commits, and whoever
// sees a row sees all rows before it.
package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// Store is one hub's database.
type Store struct {
	dialect         dialect
	readers, writer *sql.DB
	prepared        sync.Map // query → statement on readers
	statements      atomic.Int64
	onCommit        atomic.Pointer[func(time.Duration)]

	jobs    chan *job
	closing chan struct{}
	running sync.WaitGroup

	follower follower
	// cluster is nil unless other nodes share the database.
	cluster *cluster
}

// dialect is what differs between databases.
type dialect interface {
	// schema gives the words that migrations are filled in with.
	schema() schemaWords
	// prepare readies a query that has ? placeholders.
	prepare(ctx context.Context, on connection, query string) (statement, error)
	// begin opens a transaction that no other writer can overtake.
	begin() []string
	// snapshot opens a transaction whose reads are all of one moment.
	snapshot() string
	// bound returns the context that statements run under.
	bound(ctx context.Context) (context.Context, context.CancelFunc)
	// explain turns a driver's error into one for callers.
	explain(err error) error
	// refused reports whether a commit that failed so has surely changed nothing.
	refused(err error) bool
	// shared reports whether other processes write to the database too.
	shared() bool
}

// newStore owns both pools.
func newStore(d dialect, readers, writer *sql.DB) *Store {
	s := &Store{dialect: d, readers: readers, writer: writer, jobs: make(chan *job), closing: make(chan struct{})}
	s.follower.failed = make(chan error, 1)
	return s
}

// start migrates the database and starts its writer. It closes s if it fails.
func (s *Store) start(ctx context.Context) error {
	err := s.migrate(ctx)
	if err == nil {
		s.running.Go(s.writeLoop)
		err = s.Write(ctx, beginLog)
	}
	if err != nil {
		return errors.Join(err, s.Close())
	}
	return nil
}

// beginLog gives a new log its first row.
func beginLog(tx *Tx) error {
	if tx.Head().Position > 0 {
		return nil
	}
	_, err := tx.Touch("hub")
	return err
}

// Close finishes the write under way, and closes the database.
func (s *Store) Close() error {
	close(s.closing)
	s.running.Wait()
	if s.cluster != nil {
		s.cluster.leave()
	}
	return errors.Join(s.readers.Close(), s.writer.Close())
}

// Statements counts the SQL statements run so far.
func (s *Store) Statements() int64 { return s.statements.Load() }

// OnCommit has observe told how long each transaction that added log rows took,
// from its start until it was on disk.
func (s *Store) OnCommit(observe func(time.Duration)) { s.onCommit.Store(&observe) }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	if s.dialect.shared() {
		return s.CatchUp(ctx)
	}
	_, err := head(s.Reader(ctx))
	return err
}
