// Package ask writes a question into a note, and waits for what answers it.
//
// It keeps no state. Ask returns a cursor from before any answer can exist, and
// Wait reads the feed from a cursor, so no answer is missed however soon it
// comes. The question lies behind that cursor, and is told from an answer by its
// place in the log alone: asker and answerer may share a credential.
package ask

import (
	"context"
	"strings"

	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

// Exchange says where a question goes, and where its answer is to come.
type Exchange struct {
	// Path is the question's note.
	Path string
	// Answer, unless empty, is a glob for the notes that answer.
	Answer string
	// Kb, unless empty, is the hub of those notes.
	Kb string
}

// Service asks on one hub.
type Service struct {
	Hub *hub.Hub
	Kbs *federation.Kbs
}

// check gives the exchange's path its stored spelling, and returns the filter for its answers.
func (x *Exchange) check(limits note.Limits) (filter note.Filter, err error) {
	if x.Kb != "" && x.Answer == "" {
		return filter, note.Errorf(note.BadInput, "the kb %.80q cannot write into this hub's notes; give answer too, a glob for the note that it will write", x.Kb)
	}
	if x.Path, err = note.CleanPath(x.Path, limits); err != nil {
		return filter, err
	}
	filter.IncludePatterns = []string{x.Answer}
	if x.Answer == "" {
		filter.IncludePatterns[0] = note.EscapeGlob(x.Path)
	}
	_, err = filter.Compile(limits)
	return filter, err
}

// Ask appends a question to its note, and returns the cursor to wait from. If it
// fails, nothing was asked.
func (s Service) Ask(ctx context.Context, session *auth.Session, x Exchange, question string) (string, error) {
	filter, err := x.check(s.Hub.Limits())
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(question) == "" {
		return "", note.Errorf(note.BadInput, "the question is empty; give its text")
	}
	var kbCursor string
	if x.Kb != "" {
		if kbCursor, err = s.head(ctx, session, x.Kb, filter); err != nil {
			return "", err
		}
	}
	before, err := s.present(ctx, session, x.Path)
	if err != nil {
		return "", err
	}
	written, err := s.Hub.Update(ctx, session, []note.Edit{{Append: &note.AppendEdit{Path: x.Path, Text: paragraph(before, question)}}}, "")
	switch {
	case err != nil:
		return "", err
	case x.Kb != "":
		return kbCursor, nil
	}
	return written.Cursor, nil
}

func (s Service) head(ctx context.Context, session *auth.Session, kb string, filter note.Filter) (string, error) {
	source, err := s.Kbs.Source(ctx, session, kb, nil)
	if err != nil {
		return "", err
	}
	page, err := source.Changes(ctx, session, hub.FeedQuery{From: note.Now, Filter: filter, Limit: 1}, 0)
	if err != nil {
		return "", err
	}
	return page.NextCursor, nil
}

// present returns a note's text, or "" if there is no such note.
func (s Service) present(ctx context.Context, session *auth.Session, path string) (string, error) {
	entry, err := s.Hub.Note(ctx, session, path)
	if err != nil || entry == nil {
		return "", err
	}
	return s.text(ctx, entry)
}

func (s Service) text(ctx context.Context, entry *note.Entry) (string, error) {
	text, err := s.Hub.Text(ctx, entry)
	if err != nil {
		return "", err
	}
	return text.Content, nil
}
