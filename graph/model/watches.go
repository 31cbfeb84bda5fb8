package model

import (
	"time"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/watch"
	"github.com/notewire/notewire/note"
)

// What watches are made of.
type (
	WatchInput  = watch.Input
	Cadence     = note.Cadence
	WatchStatus = note.WatchStatus
	WatchAction = note.WatchAction
	FireStatus  = note.FireStatus
)

// Watch is a stored subscription.
type Watch struct {
	Stored                      *store.Watch
	ID, Name, Owner, Checkpoint string
	Status                      note.WatchStatus
	Reason, Kb, Webhook         *string
	Filter, Where               any
	Events                      []note.Event
	DebounceSeconds             int
	Cadence                     note.Cadence
	Users                       []string
	DueAt                       *time.Time
}

// WatchLogEntry is one thing that was done to a watch.
type WatchLogEntry struct {
	At            time.Time
	Action        note.WatchAction
	Actor, Reason *string
}

// Fire is the changes of one window of a watch.
type Fire struct {
	ID, WatchID, WatchName, Owner string
	At                            time.Time
	Status                        note.FireStatus
	Kb, Reason                    *string
	Attempts                      int
	NextAttemptAt                 *time.Time
	Changes                       []note.Change
	Truncated, Reset              bool
}

// Webhook is a registered receiver.
type Webhook struct {
	Name      string
	URL       *string
	CreatedAt time.Time
}

// WebhookTest is the outcome of a test message.
type WebhookTest struct {
	Delivered bool
	Reason    *string
}
