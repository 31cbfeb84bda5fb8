package store

import (
	"encoding/json"

	"github.com/notewire/notewire/note"
)

// Report is what a fire tells. Of each change it keeps what is shown and what
// access is judged by, and so no title, no front matter and no Note.
type Report struct {
	Changes []note.Change `json:"-"`
	Reset   bool          `json:"reset,omitempty"`
	// TruncatedFor lists the readers who could see more changes than were kept.
	TruncatedFor []string `json:"truncatedFor,omitempty"`
	// JudgedAt is the log position whose access the changes were checked against.
	JudgedAt int64 `json:"judgedAt"`
}

type storedReport struct {
	Report
	Changes []storedChange `json:"changes"`
}

type storedChange struct {
	Event        note.Event `json:"event"`
	Path         string     `json:"path"`
	PreviousPath string     `json:"previousPath,omitempty"`
	Position     int64      `json:"position,omitempty"`
	// Before is the subgraphs before the change, or null if that state was not in view.
	Before    []string `json:"before"`
	Subgraphs []string `json:"subgraphs,omitempty"`
	NoteID    int64    `json:"noteId,omitempty"`
	Version   int64    `json:"version,omitempty"`
	// RemoteID is the version's id in a kb.
	RemoteID string `json:"remoteId,omitempty"`
	Hash     string `json:"hash,omitempty"`
	At       int64  `json:"at,omitempty"`
	Actor    string `json:"actor,omitempty"`
}

func (r *Report) encode() ([]byte, error) {
	stored := storedReport{Report: *r, Changes: make([]storedChange, len(r.Changes))}
	for i, change := range r.Changes {
		c := &stored.Changes[i]
		c.Event, c.Path, c.PreviousPath, c.Position = change.Event, change.Path, change.PreviousPath, change.Position
		if change.Before != nil {
			c.Before = append([]string{}, change.Before.Subgraphs...)
		}
		if v := change.Version; v != nil {
			c.Subgraphs, c.NoteID, c.Version, c.Hash, c.At, c.Actor = v.Subgraphs, v.NoteID, v.Version, v.Hash, micros(v.At), v.Actor
			if v.Remote != nil {
				c.RemoteID = v.Remote.VersionID
			}
		}
	}
	return json.Marshal(stored)
}

func (r *Report) decode(encoded []byte) error {
	var stored storedReport
	if err := json.Unmarshal(encoded, &stored); err != nil {
		return err
	}
	*r = stored.Report
	r.Changes = make([]note.Change, len(stored.Changes))
	for i, c := range stored.Changes {
		change := &r.Changes[i]
		change.Event, change.Path, change.PreviousPath, change.Position = c.Event, c.Path, c.PreviousPath, c.Position
		if c.Before != nil {
			change.Before = &note.State{Path: c.Path, Subgraphs: c.Before}
			if c.Event == note.Move {
				change.Before.Path = c.PreviousPath
			}
		}
		if c.Event != note.Remove {
			change.Version = &note.Entry{
				State:  note.State{Path: c.Path, Subgraphs: c.Subgraphs},
				NoteID: c.NoteID, Version: c.Version, Hash: c.Hash, At: fromMicros(c.At), Actor: c.Actor,
			}
			if c.RemoteID != "" {
				change.Version.Remote = &note.Remote{VersionID: c.RemoteID}
			}
		}
	}
	return nil
}
