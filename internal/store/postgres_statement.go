package store

import (
	"bytes"
	"context"
	"database/sql"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// A pipeline is sent once it has this many statements.
const longestPipeline = 256

// postgresStatement leaves preparing to pgx, which the URL can tell not to for a pooler's sake.
type postgresStatement struct {
	on    connection
	query string
}

func (s postgresStatement) QueryContext(ctx context.Context, args ...any) (*sql.Rows, error) {
	return s.on.QueryContext(ctx, s.query, postgresValues(args)...)
}

func (s postgresStatement) ExecContext(ctx context.Context, args ...any) (sql.Result, error) {
	return s.on.ExecContext(ctx, s.query, postgresValues(args)...)
}

func (postgresStatement) Close() error { return nil }

// numbered turns each ? into $1, $2 and so on.
func numbered(query string) string {
	var out strings.Builder
	for n := 1; ; n++ {
		before, after, found := strings.Cut(query, "?")
		if out.WriteString(before); !found {
			return out.String()
		}
		out.WriteString("$" + strconv.Itoa(n))
		query = after
	}
}

// postgresValues copies arguments. PostgreSQL's text holds neither NUL nor invalid
// UTF-8, and one caller's odd name must not fail the transaction that others share.
func postgresValues(args []any) []any {
	values := make([]any, len(args))
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			arg = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
		}
		values[i] = arg
	}
	return values
}

// pipeline is statements that go to PostgreSQL in one round trip.
type pipeline struct{ batch pgx.Batch }

// add returns how many statements now wait.
func (p *pipeline) add(query string, args []any) int {
	values := postgresValues(args)
	for i, value := range values {
		if buffer, ok := value.([]byte); ok {
			values[i] = bytes.Clone(buffer) // The caller may fill it again before it is sent.
		}
	}
	p.batch.Queue(numbered(query), values...)
	return p.batch.Len()
}

func (p *pipeline) send(ctx context.Context, conn *sql.Conn) error {
	if p.batch.Len() == 0 {
		return nil
	}
	batch := p.batch
	p.batch = pgx.Batch{}
	return conn.Raw(func(raw any) error { return raw.(*stdlib.Conn).Conn().SendBatch(ctx, &batch).Close() })
}
