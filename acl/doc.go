// Package acl decides who may read or write what. It is pure: no I/O, no clock.
//
// Its invariant: nothing is allowed unless a rule says so. A note is readable
// only through a subgraph or a glob, and a scoped token gets only what its scope
// and its minter both allow, judged separately for each note. Every value here
// is immutable, so a Reader is one consistent view of someone's access.
package acl
