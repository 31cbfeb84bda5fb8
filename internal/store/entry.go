package store

import (
	"encoding/binary"
	"strings"

	"github.com/notewire/notewire/note"
)

// entryColumns are how the log and the notes table both hold a note.Entry.
const (
	entryColumns      = "note_id, path, type, subgraphs, title, hash, size, at, actor, terms"
	entryPlaceholders = "?, ?, ?, ?, ?, ?, ?, ?, ?, ?"
)

func entryValues(e *note.Entry) []any {
	return []any{e.NoteID, e.Path, e.Type, joinLabels(e.Subgraphs), e.Title, e.Hash, int64(e.Size), micros(e.At), e.Actor, joinTerms(e.Terms)}
}

// scannedEntry receives entryColumns.
type scannedEntry struct {
	entry     *note.Entry
	subgraphs string
	at        int64
	terms     []byte
}

// targets returns where to scan the leading columns and then entryColumns.
func (s *scannedEntry) targets(leading ...any) []any {
	e := new(note.Entry)
	s.entry = e
	return append(leading, &e.NoteID, &e.Path, &e.Type, &s.subgraphs, &e.Title, &e.Hash, &e.Size, &s.at, &e.Actor, &s.terms)
}

func (s *scannedEntry) finish(version int64) *note.Entry {
	e := s.entry
	e.Version, e.Subgraphs, e.At, e.Terms = version, splitLabels(s.subgraphs), fromMicros(s.at), splitTerms(s.terms)
	return e
}

func joinTerms(terms []note.Term) []byte {
	joined := make([]byte, 0, 8*len(terms))
	for _, term := range terms {
		joined = binary.BigEndian.AppendUint64(joined, uint64(term))
	}
	return joined
}

func splitTerms(joined []byte) []note.Term {
	terms := make([]note.Term, len(joined)/8)
	for i := range terms {
		terms[i] = note.Term(binary.BigEndian.Uint64(joined[8*i:]))
	}
	return terms
}

// Labels hold no control character, so a line each is unambiguous.
func joinLabels(labels []string) string { return strings.Join(labels, "\n") }

func splitLabels(joined string) []string {
	if joined == "" {
		return nil
	}
	return strings.Split(joined, "\n")
}
