package note

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strconv"
	"time"
)

// State is all that access, filters and conditions look at. Type and Subgraphs are Labels.
type State struct {
	Path      string
	Type      string
	Subgraphs []string
	// Terms are the facts of the front matter.
	Terms []Term
}

// Entry describes one version of a note, without its text. It never changes.
type Entry struct {
	State
	// NoteID is the log position at which the note first appeared.
	NoteID int64
	// Version is the log position that wrote this version.
	Version int64
	Title   string
	Hash    string
	Size    int
	At      time.Time
	Actor   string
	// Remote is set on another hub's note, which has no NoteID or Version here.
	Remote *Remote
}

// Remote is what another hub said of its note, as far as it was asked.
type Remote struct {
	ID, VersionID    string
	Content, HTML    string
	Fields           json.RawMessage
	Warnings         []string
	Links, Backlinks []*Entry
}

// Hash returns the SHA-256 of a note's content, in lower-case hex.
func Hash(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}

// ID returns the note's id as clients see it.
func (e *Entry) ID() string {
	if e.Remote != nil {
		return e.Remote.ID
	}
	return strconv.FormatInt(e.NoteID, 10)
}

// VersionID returns the version's id as clients see it.
func (e *Entry) VersionID() string {
	if e.Remote != nil {
		return e.Remote.VersionID
	}
	return strconv.FormatInt(e.Version, 10)
}

// TypeOrNil returns the type, or nil if there is none.
func (e *Entry) TypeOrNil() *string {
	if e.Type == "" {
		return nil
	}
	return &e.Type
}
