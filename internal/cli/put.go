package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/notewire/notewire/note"
)

// maxInputBytes stops endless input. The hub's own limit is lower, and its to tell.
const maxInputBytes = 128 << 20

func init() {
	register(command{name: "put", help: "Write a note from a file or standard input.", group: groupNotes, grammar: &putCommand{}})
}

type putCommand struct {
	Path       string `arg:"" help:"The note's path, such as folder/note.md."`
	File       string `arg:"" default:"-" help:"The file to read. Without it, standard input."`
	Append     bool   `xor:"mode" help:"Add the text at the end, and create the note if it is missing."`
	Create     bool   `xor:"mode" help:"Fail if the note exists."`
	ExpectHash string `xor:"mode" notempty:"" placeholder:"HASH" help:"Fail unless the note has this hash, which 'get --json' shows."`
	writer
}

func (c *putCommand) Run(ctx context.Context) error {
	text, err := readText(ctx, c.File)
	if err != nil {
		return err
	}
	if text == "" {
		tell("warning: the text for %s is empty", c.Path)
	}
	edit := note.Edit{Upsert: &note.UpsertEdit{Path: c.Path, Content: text, ExpectedHash: condition(c.ExpectHash)}}
	switch {
	case c.Create:
		edit.Upsert.ExpectedHash = new("")
	case c.Append:
		edit = note.Edit{Append: &note.AppendEdit{Path: c.Path, Text: text}}
	}
	return c.write(ctx, edit)
}

// readText reads a user's file, or standard input for "-". A read cannot be
// cancelled, so it is left behind when ctx ends.
func readText(ctx context.Context, name string) (string, error) {
	type outcome struct {
		text string
		err  error
	}
	done := make(chan outcome, 1)
	go func() {
		text, err := decodeFile(name)
		done <- outcome{text, err}
	}()
	select {
	case read := <-done:
		return read.text, read.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func decodeFile(name string) (string, error) {
	file := os.Stdin
	if name == "-" {
		name = "standard input"
		if isTerminal(file) {
			tell("Type the text, then press Ctrl-D.")
		}
	} else {
		var err error
		if file, err = os.Open(name); err != nil {
			return "", fmt.Errorf("cannot read the file: %w", err)
		}
		defer func() { _ = file.Close() }()
	}
	data, err := io.ReadAll(io.LimitReader(file, maxInputBytes+1))
	if err != nil {
		return "", fmt.Errorf("cannot read the file: %w", err)
	}
	if len(data) > maxInputBytes {
		return "", note.Errorf(note.LimitExceeded, "%q is over %d MiB, far too large for a note; split it", name, maxInputBytes>>20)
	}
	return note.DecodeText(name, data)
}
