package store

import (
	"context"
	"database/sql"
	"strconv"
	"strings"
)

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
