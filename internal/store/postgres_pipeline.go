package store

import (
	"bytes"
	"context"
	"database/sql/driver"
	"errors"
	"io"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// A pipeline is sent once it has this many statements.
const longestPipeline = 256

// pipelinedConn is the writer's connection. All nodes wait while it waits for the
// network, so statements whose answers nobody needs travel with the next query.
type pipelinedConn struct {
	*stdlib.Conn
	posted pgx.Batch
}

type pipelinedConnector struct{ driver.Connector }

func (c pipelinedConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &pipelinedConn{Conn: conn.(*stdlib.Conn)}, nil
}

func (c *pipelinedConn) post(ctx context.Context, query string, args []any) error {
	values := postgresValues(args)
	for i, value := range values {
		if buffer, ok := value.([]byte); ok {
			values[i] = bytes.Clone(buffer) // The caller may fill it again before it is sent.
		}
	}
	if c.posted.Queue(numbered(query), values...); c.posted.Len() < longestPipeline {
		return nil
	}
	return c.flush(ctx)
}

func (c *pipelinedConn) flush(ctx context.Context) error {
	if c.posted.Len() == 0 {
		return nil
	}
	return c.send(ctx).Close()
}

func (c *pipelinedConn) send(ctx context.Context) pgx.BatchResults {
	batch := c.posted
	c.posted = pgx.Batch{}
	return c.Conn.Conn().SendBatch(ctx, &batch)
}

func (c *pipelinedConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	if err := c.flush(ctx); err != nil {
		return nil, err
	}
	return c.Conn.ExecContext(ctx, query, args)
}

func (c *pipelinedConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	posted := c.posted.Len()
	if posted == 0 {
		return c.Conn.QueryContext(ctx, query, args)
	}
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = arg.Value
	}
	c.posted.Queue(query, values...)
	results := c.send(ctx)
	for range posted {
		if _, err := results.Exec(); err != nil {
			return nil, errors.Join(err, results.Close())
		}
	}
	rows, err := results.Query()
	if err != nil {
		return nil, errors.Join(err, results.Close())
	}
	return pipelinedRows{rows, results}, nil
}

// pipelinedRows is the answer to the query that ends a pipeline.
type pipelinedRows struct {
	rows    pgx.Rows
	results pgx.BatchResults
}

func (r pipelinedRows) Columns() (names []string) {
	for _, field := range r.rows.FieldDescriptions() {
		names = append(names, field.Name)
	}
	return names
}

func (r pipelinedRows) Next(into []driver.Value) error {
	if !r.rows.Next() {
		if err := r.Close(); err != nil {
			return err
		}
		return io.EOF
	}
	values, err := r.rows.Values()
	for i := 0; i < len(values) && err == nil; i++ {
		into[i], err = driver.DefaultParameterConverter.ConvertValue(values[i])
	}
	return err
}

func (r pipelinedRows) Close() error {
	r.rows.Close()
	if err := r.results.Close(); err != nil {
		return err
	}
	return r.rows.Err()
}
