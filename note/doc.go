// Package note holds the plain values that every other package shares: paths,
// globs, filters, front matter, changes, cursors, limits and error codes.
package note
