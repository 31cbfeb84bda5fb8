package folder

import (
	"errors"
	"io/fs"
	"os"
)

// Kind says what an Event is about.
type Kind string

// What was done.
const (
	Created    Kind = "created"
	Updated    Kind = "updated"
	Unchanged  Kind = "unchanged"
	Uploaded   Kind = "uploaded"
	Downloaded Kind = "downloaded"
	Moved      Kind = "moved"   // on the hub
	Renamed    Kind = "renamed" // in the folder
	Hidden     Kind = "hidden"  // on the hub
	Trashed    Kind = "trashed" // in the folder
	Exported   Kind = "exported"
)

// What someone should know. These events have a message.
const (
	Conflict Kind = "conflict"
	Warning  Kind = "warning"
	Failed   Kind = "failed"
)

// Event is one thing that happened to one path, or to the whole folder if the
// path is empty.
type Event struct {
	Kind         Kind   `json:"event"`
	Path         string `json:"path,omitempty"`
	PreviousPath string `json:"previousPath,omitempty"`
	Message      string `json:"message,omitempty"`
	// Quotes means that the message may hold words of the note, so no log may have it.
	Quotes bool `json:"-"`
}

// Summary is what a whole run did.
type Summary struct {
	// Counts has the number of events of each kind.
	Counts map[Kind]int `json:"counts"`
	// OtherFiles were left alone: not markdown, or symbolic links.
	OtherFiles int `json:"otherFiles"`
	// ReadOnly files differ from the hub, which does not let them be written.
	ReadOnly int `json:"readOnly,omitempty"`
}

// tally counts events and passes them on.
type tally struct {
	Summary
	report func(Event)
}

func newTally(report func(Event)) *tally {
	return &tally{Summary: Summary{Counts: map[Kind]int{}}, report: report}
}

func (t *tally) add(event Event) {
	t.Counts[event.Kind]++
	t.report(event)
}

func (t *tally) fail(path string, err error) {
	t.add(Event{Kind: Failed, Path: path, Message: err.Error()})
}

// cause drops the system call and the partial name from a file error.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return failure.Err
	}
	return err
}
