package mcp

import (
	"context"

	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

type editArguments struct {
	Edits          []note.Edit `json:"edits" jsonschema:"The edits, in order. Each has exactly one of its six properties."`
	IdempotencyKey string      `json:"idempotencyKey,omitempty"`
}

type writtenChange struct {
	Event        note.Event `json:"event"`
	Path         string     `json:"path"`
	PreviousPath string     `json:"previousPath,omitempty"`
	Hash         *string    `json:"hash,omitempty" jsonschema:"The expectedHash for your next edit of this note."`
	Warnings     []string   `json:"warnings,omitempty" jsonschema:"Faults in the note's front matter."`
}

type writeResult struct {
	Cursor  string          `json:"cursor" jsonschema:"From here, changes_since reports what follows this write."`
	Changes []writtenChange `json:"changes" jsonschema:"Empty if the notes were as asked already."`
	Omitted int             `json:"omitted,omitempty" jsonschema:"How many further changes were made but do not fit here."`
}

// Only so many of a write's notes are read back for their warnings.
const mostNotesToWarnOf = 20

func (c caller) editNotes(ctx context.Context, in editArguments) (writeResult, error) {
	written, err := c.hub.Update(ctx, c.session, in.Edits, in.IdempotencyKey)
	if err != nil {
		return writeResult{}, err
	}
	return c.describeWrite(ctx, written), nil
}

func (c caller) describeWrite(ctx context.Context, written *hub.UpdateResult) writeResult {
	changes := make([]writtenChange, len(written.Changes))
	for i, change := range written.Changes {
		changes[i] = writtenChange{Event: change.Event, Path: change.Path, PreviousPath: change.PreviousPath, Hash: change.Hash()}
		if change.Note == nil || i >= mostNotesToWarnOf {
			continue
		}
		// The write stands, so a failure to read it back must not look like its own.
		if text, err := c.hub.Text(ctx, change.Note); err == nil {
			changes[i].Warnings = text.Document().Warnings
		}
	}
	shown := fitting(changes)
	return writeResult{Cursor: written.Cursor, Changes: changes[:shown], Omitted: len(changes) - shown}
}
