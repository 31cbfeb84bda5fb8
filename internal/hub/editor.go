package hub

import (
	"slices"
	"strings"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// editor applies one call's steps inside its transaction.
type editor struct {
	hub    *Hub
	tx     *store.Tx
	writer *acl.Reader

	rows  []note.Row
	saved []savedText
	bytes int
}

type savedText struct {
	version int64
	text    *Text
}

func (e *editor) apply(s *step) error {
	if err := s.permit(e.writer); err != nil {
		return err
	}
	occupant, err := e.tx.Occupant(s.path)
	if err != nil {
		return err
	}
	live := occupant.Live()
	if live != nil && live.Path != s.path {
		if s.creates {
			return e.pathConflict(s.path, live)
		}
		live = nil
	}
	if err := checkHash(s, live); err != nil {
		return err
	}
	if live == nil && !s.creates {
		return note.Missing(s.path)
	}
	if s.draft == nil && s.rewrite == nil {
		return e.log(e.tx.Hide(live))
	}
	if s.to != s.path {
		target, err := e.tx.Occupant(s.to)
		if err != nil {
			return err
		}
		if other := target.Live(); other != nil && other.NoteID != live.NoteID {
			return e.pathConflict(s.to, other)
		}
	}
	next := s.draft
	if next == nil {
		if next, err = e.rewritten(s, live); err != nil {
			return err
		}
	}
	return e.save(occupant, next)
}

func checkHash(s *step, live *note.Entry) error {
	actual := ""
	if live != nil {
		actual = live.Hash
	}
	if s.expectedHash == nil || strings.EqualFold(*s.expectedHash, actual) {
		return nil
	}
	state := "has changed since you read it"
	if live == nil {
		state = "does not exist"
	} else if *s.expectedHash == "" {
		state = "exists already"
	}
	return note.Errorf(note.Conflict, "%q %s; read it again, and redo the edit on what is there now", s.path, state).
		With("path", s.path).With("actualHash", actual)
}

// pathConflict names the other note only to a writer who can read it.
func (e *editor) pathConflict(path string, other *note.Entry) error {
	if other.Path != path && e.writer.CanRead(&other.State) {
		return note.Errorf(note.PathConflict, "%q differs from the note %q only in letter case; use that spelling, or move that note", path, other.Path).With("path", path)
	}
	return note.Errorf(note.PathConflict, "the path %q is taken; choose another", path).With("path", path)
}

func (e *editor) rewritten(s *step, live *note.Entry) (_ *draft, err error) {
	content := ""
	if live != nil {
		// Small edits of big notes would otherwise let one call hold up all writes.
		e.bytes += live.Size
		err := note.CheckLimit("the size of the notes that this call rewrites", e.bytes, e.hub.limits.MaxRequestBytes+e.hub.limits.MaxNoteBytes, "max-request-bytes")
		if err != nil {
			return nil, err
		}
		if content, err = e.tx.Content(live.Version); err != nil {
			return nil, err
		}
	}
	if content, err = s.rewrite(content); err != nil {
		return nil, atPath(s.path, err)
	}
	return e.hub.newDraft(s.to, content)
}

func (e *editor) save(occupant store.Occupant, next *draft) error {
	var before note.State
	if live := occupant.Live(); live != nil {
		if live.Path == next.entry.Path && live.Hash == next.entry.Hash {
			return nil
		}
		before = live.State
	}
	for _, subgraph := range next.entry.Subgraphs {
		if !slices.Contains(before.Subgraphs, subgraph) && !e.writer.CanShare(subgraph) {
			return note.Errorf(note.Forbidden, "you may not add %q to the subgraph %q, which your own access lacks; leave it out, or ask an admin",
				next.entry.Path, subgraph).With("path", next.entry.Path)
		}
	}
	if err := e.checkTopic(before.Path, next); err != nil {
		return err
	}
	next.entry.Actor = e.writer.Name
	if err := e.log(e.tx.Save(occupant, next.entry, next.text.Content)); err != nil {
		return err
	}
	// Subscribers are about to ask for the text, unless this is a bulk load.
	if len(e.saved) < mostTextsToCache {
		e.saved = append(e.saved, savedText{next.entry.Version, next.text})
	}
	return nil
}

func (e *editor) log(row note.Row, err error) error {
	e.rows = append(e.rows, row)
	return err
}
