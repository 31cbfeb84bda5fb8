package federation

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/markdown"
	"github.com/notewire/notewire/note"
)

var (
	// Cursors and ids go into event streams, URLs and files as they are.
	tokenPattern = regexp.MustCompile(`^[!-~]{1,512}$`)
	hashPattern  = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// decoder turns a kb's untrusted answer into checked values. It checks each
// element before it reads the next, and goes only as deep as was asked, so an
// answer cannot cost much more than its own size.
type decoder struct {
	limits note.Limits
}

func isNull(raw json.RawMessage) bool { return len(raw) == 0 || string(raw) == "null" }

// list decodes an array of at most `most` elements.
func list[T any](raw json.RawMessage, most int, decode func(json.RawMessage) (T, error)) ([]T, error) {
	stream := json.NewDecoder(bytes.NewReader(raw))
	if open, _ := stream.Token(); open != json.Delim('[') {
		return nil, errors.New("a list is missing")
	}
	var items []T
	for stream.More() {
		if len(items) == most {
			return nil, fmt.Errorf("a list has more than the %d elements asked for", most)
		}
		var element json.RawMessage
		if err := stream.Decode(&element); err != nil {
			return nil, err
		}
		item, err := decode(element)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func (d decoder) checkPath(path string) error {
	// Without its code, since the kb's bad path must not pass for the caller's.
	if clean, err := note.CleanPath(path, d.limits); err != nil {
		return fmt.Errorf("%.300s", err.Error())
	} else if clean != path {
		return fmt.Errorf("the path %q is not in NFC", path)
	}
	return nil
}

func (d decoder) version(path, id, hash string, at time.Time) (*note.Entry, error) {
	if err := d.checkPath(path); err != nil {
		return nil, err
	}
	if !tokenPattern.MatchString(id) || !hashPattern.MatchString(hash) {
		return nil, fmt.Errorf("%q has no proper versionId or hash", path)
	}
	return &note.Entry{State: note.State{Path: path}, Hash: hash, At: at, Remote: &note.Remote{VersionID: id}}, nil
}

func (d decoder) note(raw json.RawMessage, detail *Detail) (*note.Entry, error) {
	var sent struct {
		ID, Path, Title, Hash, VersionID, Type, Content, HTML string
		UpdatedAt                                             time.Time
		Subgraphs, Warnings                                   []string
		Fields, Links, Backlinks                              json.RawMessage
	}
	if err := json.Unmarshal(raw, &sent); err != nil {
		return nil, err
	}
	entry, err := d.version(sent.Path, sent.VersionID, sent.Hash, sent.UpdatedAt)
	switch {
	case err != nil:
		return nil, err
	case !tokenPattern.MatchString(sent.ID):
		return nil, fmt.Errorf("%q has no proper id", sent.Path)
	case detail.Content && note.Hash(sent.Content) != sent.Hash:
		return nil, fmt.Errorf("the content of %q does not have its hash", sent.Path)
	case detail.Fields && !bytes.HasPrefix(sent.Fields, []byte("{")):
		return nil, fmt.Errorf("the fields of %q are not an object", sent.Path)
	}
	entry.Title, entry.Type, entry.Subgraphs, entry.Size = sent.Title, sent.Type, sent.Subgraphs, len(sent.Content)
	remote := entry.Remote
	remote.ID, remote.Content, remote.Fields, remote.Warnings = sent.ID, sent.Content, sent.Fields, sent.Warnings
	if detail.HTML {
		remote.HTML = markdown.Sanitize(sent.HTML)
	}
	if remote.Links, err = d.notes(sent.Links, detail.Links); err != nil {
		return nil, err
	}
	remote.Backlinks, err = d.notes(sent.Backlinks, detail.Backlinks)
	return entry, err
}

func (d decoder) notes(raw json.RawMessage, detail *Detail) ([]*note.Entry, error) {
	if detail == nil {
		return nil, nil
	}
	return list(raw, len(raw), func(element json.RawMessage) (*note.Entry, error) { return d.note(element, detail) })
}

func (d decoder) change(raw json.RawMessage, detail *Detail) (change note.Change, err error) {
	var sent struct {
		Event                               note.Event
		Path, PreviousPath, VersionID, Hash string
		At                                  time.Time
		Note                                json.RawMessage
	}
	if err := json.Unmarshal(raw, &sent); err != nil {
		return change, err
	}
	change.Event, change.Path = sent.Event, sent.Path
	switch sent.Event {
	case note.Remove:
		return change, d.checkPath(sent.Path)
	case note.Move:
		change.PreviousPath, err = sent.PreviousPath, d.checkPath(sent.PreviousPath)
	case note.Create, note.Update:
	default:
		err = fmt.Errorf("%.40q is not an event", sent.Event)
	}
	if err == nil {
		change.Version, err = d.version(sent.Path, sent.VersionID, sent.Hash, sent.At)
	}
	if err == nil && detail != nil && !isNull(sent.Note) {
		change.Note, err = d.note(sent.Note, detail)
	}
	return change, err
}

// page decodes the page that follows a cursor.
func (d decoder) page(raw json.RawMessage, cursor string, limit int, detail *Detail) (*note.Page, error) {
	var sent struct {
		Changes        json.RawMessage
		NextCursor     string
		HasMore, Reset bool
	}
	if err := json.Unmarshal(raw, &sent); err != nil {
		return nil, err
	}
	changes, err := list(sent.Changes, limit, func(element json.RawMessage) (note.Change, error) { return d.change(element, detail) })
	switch {
	case err != nil:
		return nil, err
	case !tokenPattern.MatchString(sent.NextCursor):
		return nil, fmt.Errorf("%.60q is not a cursor", sent.NextCursor)
	case sent.NextCursor == cursor && !sent.Reset && (sent.HasMore || len(changes) > 0):
		return nil, errors.New("it has more to tell, but its cursor does not move")
	}
	return &note.Page{Changes: changes, NextCursor: sent.NextCursor, HasMore: sent.HasMore, Reset: sent.Reset}, nil
}

func (decoder) grant(raw json.RawMessage) (*acl.Access, error) {
	var viewer struct {
		Access *struct{ Subgraphs, Read []string }
	}
	if err := json.Unmarshal(raw, &viewer); err != nil || viewer.Access == nil {
		return nil, errors.New("it does not say what it grants")
	}
	// It is only shown, so it is not compiled.
	return &acl.Access{Rules: acl.Rules{Subgraphs: viewer.Access.Subgraphs, Read: viewer.Access.Read}}, nil
}
