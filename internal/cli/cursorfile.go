package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adrg/xdg"
	"github.com/natefinch/atomic"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

// cursorFile is the path of a file whose one line is a cursor.
type cursorFile string

// openCursor returns the file that keeps a feed's cursor, and the cursor to start
// from. Unless the user named one, the file is in their state folder.
func openCursor(named string, viewer client.Viewer, feed client.Feed) (cursorFile, string, error) {
	file := cursorFile(named)
	if named == "" {
		file = stateCursorFile(viewer, feed)
	}
	cursor, err := file.load()
	if err == nil && cursor == "" && named == "" && feed.From == note.Now {
		// A run with --from-beginning and then one without must leave no gap.
		feed.From = note.Beginning
		cursor, err = stateCursorFile(viewer, feed).load()
	}
	return file, cursor, err
}

// stateCursorFile names a file for one hub, reader, kb, kind of reader and filter.
func stateCursorFile(viewer client.Viewer, feed client.Feed) cursorFile {
	identity := [][]string{{viewer.HubID, viewer.ID, note.Fold(feed.Kb), string(feed.From)}}
	for _, part := range [][]string{feed.Filter.IncludePatterns, feed.Filter.ExcludePatterns, feed.Filter.Types, feed.Filter.Topics} {
		identity = append(identity, slices.Compact(slices.Sorted(slices.Values(part))))
	}
	return cursorFile(filepath.Join(xdg.StateHome, "notewire", "cursors", note.Hash(fmt.Sprintf("%q", identity))[:32]))
}

// load returns "" for a file that is missing or empty.
func (f cursorFile) load() (string, error) {
	data, err := os.ReadFile(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("cannot read the cursor (%w); choose another place with --cursor-file", err)
	}
	text, err := note.DecodeText(string(f), data)
	return strings.TrimSpace(text), err
}

func (f cursorFile) save(cursor string) error {
	if err := f.write(cursor + "\n"); err != nil {
		return fmt.Errorf("cannot save the cursor (%w); choose another place with --cursor-file", err)
	}
	return nil
}

func (f cursorFile) write(line string) error {
	// Renaming onto a link or a device such as /dev/null would replace it.
	if info, err := os.Lstat(string(f)); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(string(f), []byte(line), 0o600)
	}
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(string(f), strings.NewReader(line))
}
