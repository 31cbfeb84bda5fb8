package cli

import (
	"context"
	"os"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

// writer is what the commands that edit notes share.
type writer struct {
	IdempotencyKey string `notempty:"" placeholder:"KEY" help:"Makes it safe to run the same command again within a day."`
	Output
	Connection
}

// write applies the edits, all or none, and prints what they changed.
func (w *writer) write(ctx context.Context, edits ...note.Edit) error {
	result, err := w.Client().UpdateNotes(ctx, client.Update{
		Edits:          edits,
		IdempotencyKey: w.IdempotencyKey,
		Fields:         client.ChangeFields + " note { warnings }",
	})
	if err != nil {
		return err
	}
	for i, change := range result.Changes {
		if (change.Event == note.Create || change.Event == note.Move) && !note.IsMarkdown(change.Path) {
			tell("warning: %s does not end in .md, so sync will not put it into a folder", change.Path)
		}
		if change.Note != nil {
			for _, warning := range change.Note.Warnings {
				tell("warning: %s: %s", change.Path, warning)
			}
		}
		result.Changes[i].Note = nil
	}
	if w.JSON {
		return w.Print(result)
	}
	if len(result.Changes) == 0 {
		tell("Nothing changed.")
	}
	return printChanges(w.Output, result.Changes)
}

// printChanges writes each change's event and path, and a move's old path.
func printChanges(out Output, changes []client.Change) error {
	forPeople := isTerminal(os.Stdout)
	return printList(out, nil, changes, func(change client.Change) []string {
		columns := []string{string(change.Event), change.Path}
		switch {
		case change.PreviousPath == "":
			return columns
		case forPeople:
			return append(columns, "(was "+change.PreviousPath+")")
		}
		return append(columns, change.PreviousPath)
	})
}

// condition turns an --expect-hash flag into an edit's expectedHash.
func condition(hash string) *string {
	if hash == "" {
		return nil
	}
	return &hash
}
