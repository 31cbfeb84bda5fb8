// Package notebus holds the change log's recent tail, and wakes the readers
// that new rows may concern.
//
// Its invariant: the bus carries no events, only the news that the log has
// grown. Each reader pulls rows from its own cursor, here or from the database
// once it has fallen off the tail. So there is no queue to overflow: a slow
// reader lags, loses nothing and slows nobody.
package notebus
