// Package model gives each GraphQL type the Go type of the same name that
// gqlgen binds it to.
package model

import (
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

// Notes, edits and the feed.
type (
	Note          = note.Entry
	NoteList      = hub.List
	Folder        = hub.Folder
	NoteOrder     = note.Order
	NoteFilter    = note.Filter
	FieldMatch    = note.FieldMatch
	NoteEdit      = note.Edit
	UpsertEdit    = note.UpsertEdit
	PatchEdit     = note.PatchEdit
	AppendEdit    = note.AppendEdit
	SetFieldsEdit = note.SetFieldsEdit
	MoveEdit      = note.MoveEdit
	HideEdit      = note.HideEdit
	UpdateResult  = hub.UpdateResult
	Topic         = hub.Topic
	Consumer      = hub.Consumer
	Start         = note.Start
	ChangeEvent   = note.Event
	ChangePage    = note.Page
	Change        = note.Change
)
