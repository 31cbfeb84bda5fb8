// Package federation is what hubs need to read from each other.
//
// Its invariant: pull, never push. The consumer starts every exchange, each
// request ends, the provider keeps no state for a subscriber, and nothing lets
// one hub write to another. A peer sees only what an allowlist names, so a field
// added to the schema stays at home until someone lists it.
package federation
