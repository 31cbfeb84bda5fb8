package store

import (
	"context"
	"database/sql"
)

// Exec runs any statement inside a write.
func (tx *Tx) Exec(query string) error { return tx.do(query) }

// Base returns the position that the write's transaction began at.
func (tx *Tx) Base() int64 { return tx.base.Position }

// Pools returns the connections of readers and of the writer.
func (s *Store) Pools() (readers, writer *sql.DB) { return s.readers, s.writer }

// CopiedTables returns the tables that a copy must carry over.
func (s *Store) CopiedTables() ([]string, error) {
	r := s.Reader(context.Background())
	return copiedTables(r, r)
}
