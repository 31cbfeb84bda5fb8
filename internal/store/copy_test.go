package store_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/store/pgtest"
	"github.com/notewire/notewire/internal/store/storetest"
)

func noProgress(string, int64) {}

// rowsOf prints a query's rows, sorted. NULL, empty text and empty bytes all differ.
func rowsOf(t *testing.T, db *store.Store, query string) (printed []string) {
	t.Helper()
	readers, _ := db.Pools()
	rows, err := readers.QueryContext(t.Context(), query)
	check(t, err)
	defer rows.Close()
	columns, _ := rows.Columns()
	for rows.Next() {
		values := make([]any, len(columns))
		for i := range values {
			values[i] = new(any)
		}
		check(t, rows.Scan(values...))
		line := ""
		for i, value := range values {
			line += fmt.Sprintf("%s=%T:%[2]v ", columns[i], *value.(*any))
		}
		printed = append(printed, line)
	}
	check(t, rows.Err())
	slices.Sort(printed)
	return printed
}

// A table that is new, or differs between the databases, fails here until it is
// copied or declared derived.
func TestCopyCarriesEveryTableOver(t *testing.T) {
	t.Parallel()
	source, database := storetest.SQLite(t), pgtest.New(t)
	tables, err := source.CopiedTables()
	if check(t, err); !slices.Contains(tables, "credentials") {
		t.Fatalf("the tables are %v", tables)
	}
	readers, _ := source.Pools()
	for _, table := range tables {
		for _, values := range [][]any{{"x''", "''", "-7"}, {"x'5c00ff'", `'庭\x41	''?'`, "1 << 62"}} {
			var row string
			check(t, readers.QueryRow(`SELECT group_concat(CASE type WHEN 'BLOB' THEN ? WHEN 'TEXT' THEN ? ELSE ? END) FROM pragma_table_info(?)`,
				append(values, table)...).Scan(&row))
			run(t, source, fmt.Sprintf("INSERT INTO %s VALUES (%s)", table, row))
		}
	}
	run(t, source, "UPDATE notes SET path_key = NULL WHERE note_id < 0")

	check(t, source.CopyTo(t.Context(), database.URL, noProgress))
	target := storetest.Postgres(t, database.URL)
	for _, table := range tables {
		if got, want := rowsOf(t, target, "SELECT * FROM "+table), rowsOf(t, source, "SELECT * FROM "+table); len(got) < 2 || !slices.Equal(got, want) {
			t.Errorf("%s has\n%q, want\n%q", table, got, want)
		}
	}
}

func TestCopyNeedsAnEmptyDatabaseAndLeavesItSoIfItFails(t *testing.T) {
	t.Parallel()
	source, database := storetest.SQLite(t), pgtest.New(t)
	put(t, source, "a", "x")
	refused := func(mention string) {
		t.Helper()
		if err := source.CopyTo(t.Context(), database.URL, noProgress); !strings.Contains(fmt.Sprint(err), mention) {
			t.Fatalf("the copy returned %v, want %q", err, mention)
		}
	}
	database.Exec(t, "CREATE TABLE theirs ()")
	refused("not empty")
	if database.Exec(t, "DROP TABLE theirs; SELECT FROM pg_tables WHERE schemaname = 'public'") != 0 {
		t.Error("a refused copy made tables")
	}

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	err := source.CopyTo(ctx, database.URL, func(table string, _ int64) {
		if table == "versions" {
			interrupt()
		}
	})
	if err == nil || database.Exec(t, "SELECT FROM log") != 0 {
		t.Fatalf("an interrupted copy returned %v, or left rows", err)
	}
	check(t, source.CopyTo(t.Context(), database.URL, noProgress))
	refused("not empty")

	run(t, source, "CREATE TABLE one_sided (a)")
	database = pgtest.New(t)
	refused("one_sided")
}
