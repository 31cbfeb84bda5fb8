package hub

import (
	"strings"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/note"
)

// step is a checked edit. With neither draft nor rewrite, it hides the note.
type step struct {
	// to is path, unless the step is a move.
	path, to     string
	expectedHash *string
	// creates is set if the note may be missing.
	creates bool
	// draft is the new version, if that does not depend on the old text.
	draft *draft
	// rewrite gives the new text from the old.
	rewrite func(string) (string, error)
}

// draft is a version that is ready to be saved.
type draft struct {
	entry *note.Entry
	text  *Text
}

func (h *Hub) newDraft(path, content string) (*draft, error) {
	if err := note.CheckContent(content, h.limits); err != nil {
		return nil, atPath(path, err)
	}
	document := note.Parse(path, content)
	return &draft{text: &Text{Content: content}, entry: &note.Entry{
		State: note.State{Path: path, Type: document.Type, Subgraphs: document.Subgraphs, Terms: document.Terms()},
		Title: document.Title,
		Hash:  note.Hash(content),
		Size:  len(content),
	}}, nil
}

// atPath names the note that an error is about.
func atPath(path string, err error) error {
	if coded, ok := err.(*note.Error); ok { //nolint:errorlint // Package note wraps nothing.
		coded.Message = path + ": " + coded.Message
		return coded.With("path", path)
	}
	return err
}

func (h *Hub) plan(edit note.Edit) (s step, err error) {
	given := 0
	if e := edit.Upsert; e != nil {
		given, s = given+1, step{path: e.Path, expectedHash: e.ExpectedHash, creates: true}
	}
	if e := edit.Patch; e != nil {
		given, s = given+1, step{path: e.Path, expectedHash: e.ExpectedHash, rewrite: func(old string) (string, error) { return patch(old, e) }}
	}
	if e := edit.Append; e != nil {
		given, s = given+1, step{path: e.Path, creates: true, rewrite: func(old string) (string, error) { return old + e.Text, nil }}
	}
	if e := edit.SetFields; e != nil {
		given, s = given+1, step{path: e.Path, expectedHash: e.ExpectedHash, rewrite: func(old string) (string, error) { return setFields(old, e) }}
	}
	if e := edit.Move; e != nil {
		given, s = given+1, step{path: e.Path, expectedHash: e.ExpectedHash, rewrite: func(old string) (string, error) { return old, nil }}
	}
	if e := edit.Hide; e != nil {
		given, s = given+1, step{path: e.Path, expectedHash: e.ExpectedHash}
	}
	if given != 1 {
		return s, note.Errorf(note.BadInput, "an edit has %d of upsert, patch, append, setFields, move and hide; give exactly one", given)
	}
	if s.path, err = note.CleanPath(s.path, h.limits); err != nil {
		return s, err
	}
	s.to = s.path
	if edit.Move != nil {
		s.to, err = note.CleanPath(edit.Move.To, h.limits)
	}
	if edit.Upsert != nil {
		s.draft, err = h.newDraft(s.path, edit.Upsert.Content)
	}
	return s, err
}

func (s *step) permit(writer *acl.Reader) error {
	for _, path := range [...]string{s.path, s.to} {
		if !writer.CanWrite(path) {
			return note.Errorf(note.Forbidden, "you may not write %q; ask an admin for a write glob that covers it", path).With("path", path)
		}
	}
	return nil
}

func patch(content string, edit *note.PatchEdit) (string, error) {
	if edit.Find == "" {
		return "", note.Errorf(note.BadInput, "the patch's find is empty; give the text to replace, or use append")
	}
	at := strings.Index(content, edit.Find)
	if at < 0 {
		return "", note.Errorf(note.PatchMismatch, "the patch's find does not occur in the note; read the note again, and mind its line ends")
	}
	// From the next byte on, since occurrences may overlap.
	if strings.Contains(content[at+1:], edit.Find) {
		return "", note.Errorf(note.PatchMismatch, "the patch's find occurs more than once; make it longer, so that it occurs exactly once")
	}
	return content[:at] + edit.Replace + content[at+len(edit.Find):], nil
}

func setFields(content string, edit *note.SetFieldsEdit) (string, error) {
	set, isObject := edit.Set.(map[string]any)
	if edit.Set != nil && !isObject {
		return "", note.Errorf(note.BadInput, `set is not an object; write it like {"status": "done"}`)
	}
	return note.SetFields(content, set, edit.Unset)
}
