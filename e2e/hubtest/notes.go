package hubtest

import "testing"

// UpdateNotes is the operation that applies $edits, under an optional $key.
const UpdateNotes = `mutation($edits: [NoteEdit!]!, $key: String) {
	updateNotes(edits: $edits, idempotencyKey: $key) { cursor changes { event path previousPath versionId hash } } }`

// Note is a note. Fields that an operation did not select are zero.
type Note struct {
	ID, Path, Title, Content, Hash, VersionID, Type string
	Subgraphs, Warnings                             []string
	Fields                                          Vars
}

// Update is the result of a write.
type Update struct {
	Cursor  string
	Changes Changes
}

// Upsert is the edit that creates or replaces a note.
func Upsert(path, content string) Vars { return Vars{"upsert": Vars{"path": path, "content": content}} }

// Append is the edit that adds text to a note.
func Append(path, text string) Vars { return Vars{"append": Vars{"path": path, "text": text}} }

// Move is the edit that gives a note another path.
func Move(path, to string) Vars { return Vars{"move": Vars{"path": path, "to": to}} }

// Hide is the edit that removes a note.
func Hide(path string) Vars { return Vars{"hide": Vars{"path": path}} }

// InSubgraph returns the content of a note that carries a subgraph.
func InSubgraph(subgraph, body string) string { return "---\nsubgraph: " + subgraph + "\n---\n" + body }

// Edit sends edits, which may be refused.
func (c *Client) Edit(t testing.TB, edits ...Vars) *Response {
	t.Helper()
	return c.Do(t, UpdateNotes, Vars{"edits": edits})
}

// Write applies edits, which must succeed.
func (c *Client) Write(t testing.TB, edits ...Vars) Update {
	t.Helper()
	return Value[Update](t, c.Edit(t, edits...))
}

// Put creates or replaces one note.
func (c *Client) Put(t testing.TB, path, content string) Update {
	t.Helper()
	return c.Write(t, Upsert(path, content))
}

// Note reads one note, or returns nil.
func (c *Client) Note(t testing.TB, path string) *Note {
	t.Helper()
	return Query[*Note](t, c, `query($path: String!) {
		note(path: $path) { id path title content hash versionId type subgraphs warnings fields } }`, Vars{"path": path})
}

// Notes returns the content, by path, of all that the client can list. The filter may be nil.
func (c *Client) Notes(t testing.TB, filter Vars) map[string]string {
	t.Helper()
	contents := map[string]string{}
	for vars := (Vars{"filter": filter}); ; {
		list := Query[struct {
			Notes     []Note
			EndCursor string
			HasMore   bool
		}](t, c, `query($filter: NoteFilter, $after: String) {
			notes(filter: $filter, after: $after) { notes { path content } endCursor hasMore } }`, vars)
		for _, note := range list.Notes {
			contents[note.Path] = note.Content
		}
		if !list.HasMore {
			return contents
		}
		vars["after"] = list.EndCursor
	}
}
