package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

const (
	postgresReaders = 8
	// A statement may be slow for as long as the database answers others. This
	// limit is for one whose own connection has gone silent.
	longestStatement = 2 * time.Minute
)

// The arguments of the advisory locks. Each is held by a transaction and not by a
// session, so that it works through a pooler. Hubs in other schemas have their own.
const (
	logLock    = "hashtext('notewire.' || current_schema()), 1"
	schemaLock = "hashtext('notewire.' || current_schema()), 2"
	leadLock   = "hashtext('notewire.' || current_schema()), 3"
)

// OpenPostgres opens a database that other nodes may share.
func OpenPostgres(ctx context.Context, address string) (*Store, error) {
	s, err := connectPostgres(ctx, address)
	if err != nil {
		return nil, err
	}
	if err := s.start(ctx); err != nil {
		return nil, fmt.Errorf("open the PostgreSQL database: %w", withPoolerAdvice(err))
	}
	return s, nil
}

// connectPostgres returns a store that has not started.
func connectPostgres(ctx context.Context, address string) (*Store, error) {
	config, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	c := newCluster(config)
	readers, writer := stdlib.OpenDB(*config), sql.OpenDB(pipelinedConnector{stdlib.GetConnector(*config)})
	readers.SetMaxOpenConns(postgresReaders)
	readers.SetMaxIdleConns(postgresReaders)
	readers.SetConnMaxIdleTime(time.Minute)
	writer.SetMaxOpenConns(1)
	s := newStore(postgresDialect{c}, readers, writer)
	if err := checkDatabase(ctx, readers, config); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	c.join(s)
	return s, nil
}

func checkDatabase(ctx context.Context, db *sql.DB, config *pgx.ConnConfig) error {
	var encoding string
	var standby bool
	var schema sql.NullString
	err := db.QueryRowContext(ctx, "SELECT current_setting('server_encoding'), pg_is_in_recovery(), current_schema()").Scan(&encoding, &standby, &schema)
	switch {
	case err != nil:
		return fmt.Errorf("cannot use the PostgreSQL database %q; check the URL, and that the server runs and has that database: %w", config.Database, withPoolerAdvice(err))
	case encoding != "UTF8":
		return fmt.Errorf("the database %q has the encoding %s; make one with: createdb --template template0 --encoding UTF8 NAME", config.Database, encoding)
	case standby:
		return errors.New("the PostgreSQL server is a standby; give the primary's URL, or list all hosts with target_session_attrs=read-write")
	case !schema.Valid:
		return fmt.Errorf("the database %q has no schema that search_path names; create that schema", config.Database)
	}
	return nil
}

// lockSchema waits until no other node migrates, and keeps them from it until unlock.
func lockSchema(ctx context.Context, db *sql.DB) (unlock func(), err error) {
	tx, err := db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = tx.Rollback() } // A lost connection frees the lock too.
	_, err = tx.ExecContext(ctx, `SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0;
		SET LOCAL idle_in_transaction_session_timeout = 0; SELECT pg_advisory_xact_lock(`+schemaLock+`)`)
	if err != nil {
		unlock()
	}
	return unlock, err
}

type postgresDialect struct{ cluster *cluster }

func (postgresDialect) schema() schemaWords {
	return schemaWords{goose: goose.DialectPostgres, Postgres: true, Key: "BIGINT PRIMARY KEY", Text: `TEXT COLLATE "C"`, Bytes: "BYTEA"}
}

func (postgresDialect) prepare(_ context.Context, on connection, query string) (statement, error) {
	return postgresStatement{on, numbered(query)}, nil
}

// begin overrides the server's defaults that would break a promise: statements
// must see what was committed while they waited for the lock, a commit must be on
// disk, and a node that freezes must not keep the lock. One that vanishes halfway
// through sending does not count as idle, so TCP has to find it.
func (postgresDialect) begin() []string {
	return []string{"BEGIN ISOLATION LEVEL READ COMMITTED", `SELECT set_config('idle_in_transaction_session_timeout', '15s', true),
		set_config('tcp_keepalives_idle', '5', true), set_config('tcp_keepalives_interval', '2', true),
		set_config('tcp_keepalives_count', '5', true), set_config('tcp_user_timeout', '15000', true),
		CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END,
		pg_advisory_xact_lock(` + logLock + `)`}
}

func (postgresDialect) snapshot() string { return "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" }
func (postgresDialect) shared() bool     { return true }

// bound ends statements when the database goes away. It drops the caller's
// cancellation, which would cost the connection.
func (d postgresDialect) bound(context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(d.cluster.presence.context(), longestStatement)
}

func (postgresDialect) explain(err error) error {
	if hasState(err, stateDiskFull) {
		return diskFull(err)
	}
	return unavailable(withPoolerAdvice(err))
}

// refused is false for FATAL too, which can strike a commit that waits for a standby.
func (postgresDialect) refused(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.SeverityUnlocalized == "ERROR"
}

// The SQLSTATE codes that get words of their own.
const (
	stateDiskFull           = "53100"
	stateDuplicateStatement = "42P05"
	stateUnknownStatement   = "26000"
)

func hasState(err error, states ...string) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.Contains(states, failure.Code)
}

func withPoolerAdvice(err error) error {
	if hasState(err, stateDuplicateStatement, stateUnknownStatement) {
		return fmt.Errorf("%w; behind a pooler that lacks prepared statements, add default_query_exec_mode=exec to the database URL", err)
	}
	return err
}
