// Package search turns notes into index keys, and what people type into ranked
// hits with snippets. It does no I/O.
//
// The database only answers "which versions have this key". Words are cut and
// hits are ranked here, for two reasons: SQLite and PostgreSQL then give the same
// answer, and a score follows from the notes that the reader may see alone. The
// databases' own ranking counts every note, and would tell how many closed ones
// hold a word.
package search
