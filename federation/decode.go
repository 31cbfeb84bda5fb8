package federation

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/markdown"
	"github.com/notewire/notewire/note"
)

var hashPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

// isToken checks a cursor or an id, which go into event streams, URLs and files as they are.
func isToken(text string) bool {
	return text != "" && len(text) <= 512 && !strings.ContainsFunc(text, func(r rune) bool { return r < '!' || r > '~' })
}

// Bounds on the short texts that describe a note or a grant, which no answer is
// charged for. Each is what a hub of this kind can send at most, or more.
const (
	longestTitle   = 1500
	longestLabel   = 400
	mostSubgraphs  = 100
	longestWarning = 2 << 10
	mostWarnings   = 10
	longestRule    = 4 << 10
	mostRules      = 1000
)

// decoder turns a kb's untrusted answer into checked values. It checks each
// element before it reads the next, and goes only as deep as was asked, so an
// answer cannot cost much more than its own size.
type decoder struct {
	limits note.Limits
}

func isNull(raw json.RawMessage) bool { return len(raw) == 0 || string(raw) == "null" }

// texts decodes a list of short strings, which may be left out.
func texts(what string, raw json.RawMessage, most, longest int) ([]string, error) {
	if isNull(raw) {
		return nil, nil
	}
	return list(raw, most, func(element json.RawMessage) (text string, err error) {
		if err = json.Unmarshal(element, &text); err == nil && len(text) > longest {
			err = fmt.Errorf("a %s is over %d bytes", what, longest)
		}
		return text, err
	})
}

// list decodes an array of at most `most` elements.
func list[T any](raw json.RawMessage, most int, decode func(json.RawMessage) (T, error)) ([]T, error) {
	stream := json.NewDecoder(bytes.NewReader(raw))
	if open, _ := stream.Token(); open != json.Delim('[') {
		return nil, errors.New("a list is missing")
	}
	var items []T
	for stream.More() {
		if len(items) == most {
			return nil, fmt.Errorf("a list has more than %d elements", most)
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
	if !isToken(id) || !hashPattern.MatchString(hash) || at.IsZero() {
		return nil, fmt.Errorf("%q has no proper versionId, hash or time", path)
	}
	return &note.Entry{State: note.State{Path: path}, Hash: hash, At: at, Remote: &note.Remote{VersionID: id}}, nil
}

func (d decoder) note(raw json.RawMessage, detail *Detail) (*note.Entry, error) {
	var sent struct {
		ID, Path, Title, Hash, VersionID, Type, Content, HTML string
		UpdatedAt                                             time.Time
		Subgraphs, Warnings, Fields, Links, Backlinks         json.RawMessage
	}
	if err := json.Unmarshal(raw, &sent); err != nil {
		return nil, err
	}
	entry, err := d.version(sent.Path, sent.VersionID, sent.Hash, sent.UpdatedAt)
	switch {
	case err != nil:
		return nil, err
	case !isToken(sent.ID):
		return nil, fmt.Errorf("%q has no proper id", sent.Path)
	case detail.Content && note.Hash(sent.Content) != sent.Hash:
		return nil, fmt.Errorf("the content of %q does not have its hash", sent.Path)
	case detail.Fields && (!bytes.HasPrefix(sent.Fields, []byte("{")) || !utf8.Valid(sent.Fields)):
		return nil, fmt.Errorf("the fields of %q are not an object in UTF-8", sent.Path)
	case len(sent.Title) > longestTitle || len(sent.Type) > longestLabel:
		return nil, fmt.Errorf("the title or type of %q is too long", sent.Path)
	}
	remote := entry.Remote
	entry.Title, entry.Type, entry.Size = sent.Title, sent.Type, len(sent.Content)
	remote.ID, remote.Content, remote.Fields = sent.ID, sent.Content, sent.Fields
	if entry.Subgraphs, err = texts("subgraph", sent.Subgraphs, mostSubgraphs, longestLabel); err != nil {
		return nil, err
	}
	if remote.Warnings, err = texts("warning", sent.Warnings, mostWarnings, longestWarning); err != nil {
		return nil, err
	}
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
	case !isToken(sent.NextCursor):
		return nil, fmt.Errorf("%.60q is not a cursor", sent.NextCursor)
	case sent.NextCursor == cursor && !sent.Reset && (sent.HasMore || len(changes) > 0):
		return nil, errors.New("it has more to tell, but its cursor does not move")
	}
	return &note.Page{Changes: changes, NextCursor: sent.NextCursor, HasMore: sent.HasMore, Reset: sent.Reset}, nil
}

func (decoder) grant(raw json.RawMessage) (*acl.Access, error) {
	var viewer struct {
		Access *struct{ Subgraphs, Read json.RawMessage }
	}
	if err := json.Unmarshal(raw, &viewer); err != nil || viewer.Access == nil {
		return nil, errors.New("it does not say what it grants")
	}
	subgraphs, badSubgraph := texts("subgraph", viewer.Access.Subgraphs, mostRules, longestLabel)
	globs, badGlob := texts("glob", viewer.Access.Read, mostRules, longestRule)
	// It is only shown, so it is not compiled.
	return &acl.Access{Rules: acl.Rules{Subgraphs: subgraphs, Read: globs}}, cmp.Or(badSubgraph, badGlob)
}
