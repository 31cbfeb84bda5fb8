package store

import (
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// keysPerVector keeps a tsvector well within its limit of 1 MiB, in bytes.
const keysPerVector = 256 << 10

// Indexed is what the search index holds of one version.
type Indexed struct {
	Version int64
	// Keys are each followed by a space, and hold no quote or backslash.
	Keys  string
	Links []byte
}

func (r Reader) onPostgres() bool { return r.store.dialect.shared() }

// IndexPosition returns the log position up to which every live version is indexed.
func (r Reader) IndexPosition() (int64, error) {
	return one(r, scanValue[int64], "SELECT position FROM index_position")
}

// Index adds versions, and records that the index is complete up to a position.
// What another node has added meanwhile is left as it is.
func (tx *Tx) Index(versions []Indexed, position int64) error {
	for _, v := range versions {
		added, err := tx.exec("INSERT INTO index_versions (version, links) VALUES (?, ?) ON CONFLICT (version) DO NOTHING", v.Version, v.Links)
		if err == nil && added > 0 {
			err = tx.addKeys(v.Version, v.Keys)
		}
		if err != nil {
			return err
		}
	}
	return tx.do("UPDATE index_position SET position = ? WHERE position < ?", position, position)
}

func (tx *Tx) addKeys(version int64, keys string) error {
	if !tx.onPostgres() {
		return tx.do("INSERT INTO index_keys (rowid, keys) VALUES (?, ?)", version, keys)
	}
	for keys != "" {
		end := strings.LastIndexByte(keys[:min(len(keys), keysPerVector)], ' ')
		if err := tx.do("INSERT INTO index_keys (version, keys) VALUES (?, array_to_tsvector(string_to_array(?, ' ')))", version, keys[:end]); err != nil {
			return err
		}
		keys = keys[end+1:]
	}
	return nil
}

// Unindex takes versions out of the index.
func (tx *Tx) Unindex(versions []int64) error {
	deleteKeys := "DELETE FROM index_keys WHERE rowid = ?"
	if tx.onPostgres() {
		deleteKeys = "DELETE FROM index_keys WHERE version = ?"
	}
	for _, version := range versions {
		removed, err := tx.exec("DELETE FROM index_versions WHERE version = ?", version)
		if err == nil && removed > 0 {
			err = tx.do(deleteKeys, version)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// IndexedVersions returns all versions in the index, in rising order.
func (r Reader) IndexedVersions() ([]int64, error) {
	return r.numbers("SELECT string_agg(CAST(version AS TEXT), ' ') FROM index_versions")
}

// Holders is a question for the indexed versions that have a key.
type Holders struct {
	Key string
	// Prefix also asks for those with a key that starts so.
	Prefix bool
	// Only versions above After and up to UpTo count and, unless Newest is 0, only so many of the highest.
	After, UpTo int64
	Newest      int
}

// Holding returns such versions, in rising order.
func (r Reader) Holding(h Holders) ([]int64, error) {
	version, matches, pattern, star := "rowid", "index_keys MATCH ?", `"`+h.Key+`"`, "*"
	if r.onPostgres() {
		version, matches, pattern, star = "version", "keys @@ CAST(CAST(? AS TEXT) AS TSQUERY)", "'"+h.Key+"'", ":*"
	}
	if h.Prefix {
		pattern += star
	}
	from := fmt.Sprintf("index_keys WHERE %s AND %s > ? AND %[2]s <= ?", matches, version)
	if h.Newest > 0 {
		from = fmt.Sprintf("(SELECT %s FROM %s ORDER BY %[1]s DESC LIMIT %[3]d) AS newest", version, from, h.Newest)
	}
	return r.numbers("SELECT string_agg(CAST("+version+" AS TEXT), ' ') FROM "+from, pattern, h.After, h.UpTo)
}

// numbers reads a set that comes as one text, which costs far less than a row each.
func (r Reader) numbers(query string, args ...any) ([]int64, error) {
	joined, err := one(r, scanValue[sql.NullString], query, args...)
	if err != nil {
		return nil, err
	}
	numbers := make([]int64, 0, strings.Count(joined.String, " ")+1)
	for digits := range strings.FieldsSeq(joined.String) {
		number, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, number)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers), nil
}

var selectLinks = "SELECT version, links FROM index_versions WHERE " + amongVersions

// EachLinks calls visit with the Links of each of these versions that is indexed.
func (r Reader) EachLinks(versions []int64, visit func(version int64, links string)) error {
	return r.eachOfVersions(func(rows *sql.Rows) error {
		var version int64
		var links string
		err := rows.Scan(&version, &links)
		visit(version, links)
		return err
	}, selectLinks, versions)
}
