// Package hub is the only way to notes: reads, writes and the feed, each under
// a reader's access.
//
// Its invariant: a *note.Entry leaves this package only if the reader may read
// it, judged by an access that is at least as new as the entry. Holding an entry
// is therefore the right to its text. The order in which a commit is applied
// keeps that true without a lock: credentials first, then the catalog, then the
// bus. Whoever looks at notes first and at its access second cannot see
// something that was committed after a revocation.
package hub
