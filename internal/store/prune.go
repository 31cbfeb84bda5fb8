package store

import (
	"context"
	"database/sql"
	"log/slog"
	"time"
)

const (
	// One transaction prunes at most so much, since writes wait behind it.
	pruneRows  = 500
	pruneBytes = 4 << 20

	// A node that finds its place in the log pruned must stop, so nodes get this long to read a row.
	shortestSharedKeep = time.Minute
)

// Keep prunes what is older than period, on one node at a time, until ctx ends. It
// tells pruned of each new start of the log.
func (s *Store) Keep(ctx context.Context, period time.Duration, pruned func(before int64)) {
	s.Lead(ctx, func(ctx context.Context) {
		for ctx.Err() == nil {
			if rows, err := s.Prune(ctx, period); err != nil && ctx.Err() == nil {
				slog.Warn("could not prune the log", "error", err)
			} else if rows > 0 {
				slog.Debug("pruned the log", "rows", rows)
				if oldest, err := s.Reader(ctx).Oldest(); err == nil {
					pruned(oldest)
				}
			}
			pause(ctx, min(period/4, time.Minute))
		}
	})
}

// Prune deletes the log rows that are older than period, and the versions that
// those rows replaced or hid. It returns how many rows went.
//
// The newest old row stays. So the log keeps its head, and a reader is reset
// only if it has missed a row. The rows that an active watch needs stay too.
func (s *Store) Prune(ctx context.Context, period time.Duration) (total int64, err error) {
	if s.dialect.shared() {
		period = max(period, shortestSharedKeep)
	}
	cutoff := time.Now().Add(-period)
	for {
		var rows int64
		err := s.Write(ctx, func(tx *Tx) (err error) {
			rows, err = tx.pruneSome(cutoff)
			return err
		})
		if err != nil || rows == 0 {
			return total, err
		}
		total += rows
	}
}

func (tx *Tx) pruneSome(cutoff time.Time) (rows int64, err error) {
	oldest, kept, err := tx.prunable(cutoff)
	if err != nil || kept == oldest {
		return 0, err
	}
	// A note that was revived since has a later version than the row that hid it.
	const hiddenThen = ` FROM log JOIN notes ON notes.note_id = log.note_id
		WHERE position BETWEEN ? AND ? AND log.path = '' AND hidden = 1 AND version < position)`
	for _, statement := range [...]string{
		"DELETE FROM versions WHERE version IN (SELECT previous FROM versions WHERE version BETWEEN ? AND ?)",
		"DELETE FROM versions WHERE version IN (SELECT version" + hiddenThen,
		"DELETE FROM notes WHERE note_id IN (SELECT notes.note_id" + hiddenThen,
	} {
		if err := tx.do(statement, oldest, kept); err != nil {
			return 0, err
		}
	}
	return tx.exec("DELETE FROM log WHERE position < ?", kept)
}

// prunable returns the log's first row, and the one that one transaction may make the first.
func (r Reader) prunable(cutoff time.Time) (oldest, kept int64, err error) {
	needed, err := r.OldestCheckpoint()
	if err != nil {
		return 0, 0, err
	}
	if oldest, err = r.Oldest(); err != nil {
		return 0, 0, err
	}
	// freed is the size of the version that a row replaced or hid.
	type candidate struct{ position, at, freed int64 }
	candidates, err := all(r, func(rows *sql.Rows) (c candidate, err error) {
		err = rows.Scan(&c.position, &c.at, &c.freed)
		return c, err
	}, `SELECT position, at, COALESCE(
			(SELECT old.size FROM versions new JOIN versions old ON old.version = new.previous WHERE new.version = log.position),
			(SELECT size FROM notes WHERE notes.note_id = log.note_id AND log.path = ''), 0)
		FROM log WHERE position BETWEEN ? AND ? ORDER BY position`, oldest+1, oldest+pruneRows)
	kept, freed := oldest, int64(0)
	for _, c := range candidates {
		if c.at >= micros(cutoff) || kept >= needed && needed != 0 || freed >= pruneBytes {
			break
		}
		kept, freed = c.position, freed+c.freed
	}
	return oldest, kept, err
}
