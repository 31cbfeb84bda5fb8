package store

import (
	"errors"

	"github.com/notewire/notewire/note"
)

// Each of these is a note.Error for the caller, joined with its cause for the log.

func diskFull(cause error) error {
	return errors.Join(note.Errorf(note.DiskFull, "the hub's disk is full, so nothing was written; free some space and try again"), cause)
}

func unavailable(cause error) error {
	return errors.Join(note.Errorf(note.Unavailable, "the hub's database did not answer; try again shortly"), cause)
}

func inDoubt(cause error) error {
	return errors.Join(note.Errorf(note.Unavailable, "the hub's database did not confirm the commit, so the write may or may not have been made; "+
		"send it again with the same idempotencyKey, or read first").With("outcome", "UNKNOWN"), cause)
}

func outdated(cause error) error {
	return errors.Join(note.Errorf(note.Unavailable, "this node no longer matches the hub's database and must restart; try again shortly"), cause)
}
