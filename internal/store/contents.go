package store

import (
	"database/sql"
	"slices"
	"strings"
)

// Versions are fetched a fixed number at a time, so that one statement serves.
const contentsPerQuery = 32

var selectContents = "SELECT version, content FROM versions WHERE version IN (?" + strings.Repeat(", ?", contentsPerQuery-1) + ")"

// Content returns the text of one version.
func (r Reader) Content(version int64) (string, error) {
	contents, err := r.Contents([]int64{version})
	return contents[version], err
}

// Contents returns the texts of those versions that are stored.
func (r Reader) Contents(versions []int64) (map[int64]string, error) {
	contents := make(map[int64]string, len(versions))
	collect := func(rows *sql.Rows) error {
		var version int64
		var content string
		err := rows.Scan(&version, &content)
		contents[version] = content
		return err
	}
	if len(versions) == 1 {
		return contents, r.each(collect, "SELECT version, content FROM versions WHERE version = ?", versions[0])
	}
	args := make([]any, contentsPerQuery)
	for chunk := range slices.Chunk(versions, contentsPerQuery) {
		for i := range args {
			args[i] = chunk[min(i, len(chunk)-1)]
		}
		if err := r.each(collect, selectContents, args...); err != nil {
			return nil, err
		}
	}
	return contents, nil
}
