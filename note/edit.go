package note

// Edit is one step of a write. Exactly one field is set.
type Edit struct {
	Upsert    *UpsertEdit    `json:"upsert,omitempty"`
	Patch     *PatchEdit     `json:"patch,omitempty"`
	Append    *AppendEdit    `json:"append,omitempty"`
	SetFields *SetFieldsEdit `json:"setFields,omitempty"`
	Move      *MoveEdit      `json:"move,omitempty"`
	Hide      *HideEdit      `json:"hide,omitempty"`
}

// UpsertEdit creates a note or replaces its text. An ExpectedHash of "" means
// that the note must not exist.
type UpsertEdit struct {
	Path         string  `json:"path"`
	Content      string  `json:"content"`
	ExpectedHash *string `json:"expectedHash,omitempty"`
}

// PatchEdit replaces a passage that occurs exactly once.
type PatchEdit struct {
	Path         string  `json:"path"`
	Find         string  `json:"find"`
	Replace      string  `json:"replace"`
	ExpectedHash *string `json:"expectedHash,omitempty"`
}

// AppendEdit adds text at the end of a note, which it creates if need be.
type AppendEdit struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// SetFieldsEdit changes front-matter fields. Set is a JSON object.
type SetFieldsEdit struct {
	Path         string   `json:"path"`
	Set          any      `json:"set,omitempty"`
	Unset        []string `json:"unset,omitempty"`
	ExpectedHash *string  `json:"expectedHash,omitempty"`
}

// MoveEdit gives a note another path.
type MoveEdit struct {
	Path         string  `json:"path"`
	To           string  `json:"to"`
	ExpectedHash *string `json:"expectedHash,omitempty"`
}

// HideEdit removes a note and keeps its history.
type HideEdit struct {
	Path         string  `json:"path"`
	ExpectedHash *string `json:"expectedHash,omitempty"`
}
