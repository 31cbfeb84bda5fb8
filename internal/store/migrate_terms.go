package store

import (
	"context"
	"database/sql"

	"github.com/notewire/notewire/note"
)

// unreadByQueryWatches lists the log rows after the oldest checkpoint of a query
// watch, each with the version that it replaced or hid. The row that wrote that
// version may be pruned, but the version stays unless the row is the log's first,
// which nobody reads.
const unreadByQueryWatches = `SELECT log.position, former FROM log JOIN (
		SELECT position, LAG(position) OVER (PARTITION BY note_id ORDER BY position) AS former
		FROM (SELECT position, note_id FROM log WHERE note_id <> 0 UNION SELECT version, note_id FROM versions) steps
	) chain ON chain.position = log.position
	WHERE before_path <> '' AND log.position > $1 AND log.position > (SELECT MIN(position) FROM log)`

// fillBeforeTerms moves query watches from their stored results to the log.
func fillBeforeTerms(ctx context.Context, tx *sql.Tx) error {
	var oldest sql.NullInt64
	err := tx.QueryRowContext(ctx, `SELECT MIN(COALESCE(m.position, w.position))
		FROM watches w LEFT JOIN watch_mark m ON w.resting = 1 AND m.position > w.position
		WHERE w.id IN (SELECT watch_id FROM watch_results)`).Scan(&oldest)
	if err == nil && oldest.Valid {
		err = fillBeforeTermsAfter(ctx, tx, oldest.Int64)
	}
	if err == nil {
		_, err = tx.ExecContext(ctx, "DROP TABLE watch_results")
	}
	return err
}

func fillBeforeTermsAfter(ctx context.Context, tx *sql.Tx, checkpoint int64) error {
	formers, err := formerVersions(ctx, tx, checkpoint)
	if err != nil {
		return err
	}
	for position, former := range formers {
		var path string
		var content []byte
		if err := tx.QueryRowContext(ctx, "SELECT path, content FROM versions WHERE version = $1", former).Scan(&path, &content); err != nil {
			return err
		}
		document := note.Parse(path, string(content))
		if _, err := tx.ExecContext(ctx, "UPDATE log SET before_terms = $1 WHERE position = $2", joinTerms(document.Terms()), position); err != nil {
			return err
		}
	}
	return nil
}

func formerVersions(ctx context.Context, tx *sql.Tx, checkpoint int64) (map[int64]int64, error) {
	rows, err := tx.QueryContext(ctx, unreadByQueryWatches, checkpoint)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	formers := map[int64]int64{}
	for rows.Next() {
		var position, former int64
		if err := rows.Scan(&position, &former); err != nil {
			return nil, err
		}
		formers[position] = former
	}
	return formers, rows.Err()
}
