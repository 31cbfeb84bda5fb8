package store

import "database/sql"

var selectContents = "SELECT version, content FROM versions WHERE " + amongVersions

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
	return contents, r.eachOfVersions(collect, selectContents, versions)
}
