package pgtest

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Database is one test's database.
type Database struct {
	// URL is what --db takes.
	URL    string
	name   string
	server *Server
}

var databases atomic.Int64

// New returns an empty database on the shared server.
func New(t testing.TB) *Database {
	t.Helper()
	return Shared(t).Database(t)
}

// Database returns an empty database, which is dropped at the end of the test.
func (s *Server) Database(t testing.TB) *Database {
	t.Helper()
	d, postgres := s.named(fmt.Sprint("test", databases.Add(1))), s.named("postgres")
	postgres.Exec(t, "CREATE DATABASE "+d.name)
	t.Cleanup(func() {
		// The server may be stopped, and then goes as a whole.
		_ = postgres.connected(func(conn *pgx.Conn) error {
			_, err := conn.Exec(context.Background(), "DROP DATABASE "+d.name+" WITH (FORCE)")
			return err
		})
	})
	return d
}

func (s *Server) named(name string) *Database {
	return &Database{URL: "postgres://postgres@/" + name + "?sslmode=disable&port=5432&host=" + url.QueryEscape(s.dir), name: name, server: s}
}

func (d *Database) connected(use func(*pgx.Conn) error) error {
	conn, err := pgx.Connect(context.Background(), d.URL)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(context.Background()) }()
	return use(conn)
}

// Exec runs statements, and returns how many rows the last one changed or selected.
func (d *Database) Exec(t testing.TB, statements string) (rows int64) {
	t.Helper()
	err := d.connected(func(conn *pgx.Conn) error {
		tag, err := conn.Exec(context.Background(), statements)
		rows = tag.RowsAffected()
		return err
	})
	if err != nil {
		t.Fatalf("%s: %v", statements, err)
	}
	return rows
}

// Dump runs pg_dump, and returns the file for Restore on the same server.
func (d *Database) Dump(t testing.TB) (file string) {
	t.Helper()
	file = filepath.Join(d.server.dir, fmt.Sprint("dump", databases.Add(1)))
	if err := d.server.run("pg_dump", "--format=custom", "--no-sync", "--file", file, "--dbname", d.URL); err != nil {
		t.Fatal(err)
	}
	return file
}

// Restore replaces the database's contents by a dump's, in one transaction.
func (d *Database) Restore(t testing.TB, file string) {
	t.Helper()
	if err := d.server.run("pg_restore", "--clean", "--if-exists", "--single-transaction", "--dbname", d.URL, file); err != nil {
		t.Fatal(err)
	}
}

// Listen returns a function that waits for the payload of a hub's next notification.
func (d *Database) Listen(t testing.TB) (next func() string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), d.URL)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	if _, err := conn.Exec(t.Context(), "LISTEN notewire"); err != nil {
		t.Fatal(err)
	}
	return func() string {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			t.Fatal(err)
		}
		return notification.Payload
	}
}
