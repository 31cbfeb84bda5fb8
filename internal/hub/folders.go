package hub

import (
	"context"
	"strings"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/catalog"
	"github.com/notewire/notewire/note"
)

// Folder is a folder that holds readable notes.
type Folder struct {
	Path      string
	NoteCount int
}

// Folders returns the folders directly inside parent that hold a readable note.
func (h *Hub) Folders(ctx context.Context, session *auth.Session, parent string) ([]Folder, error) {
	g, err := h.gate(ctx, session)
	if err != nil {
		return nil, err
	}
	if parent != "" {
		if parent, err = note.CleanPath(parent, h.limits); err != nil {
			return nil, err
		}
		parent += "/"
	}
	if g.reader.ReadsAll() {
		return allFolders(g.view, parent), nil
	}
	var folders []Folder
	for entry := range (selection{gate: g, matcher: note.Inside(parent)}).byPath("") {
		path := folderOf(entry, parent)
		if path == "" {
			continue
		}
		if len(folders) == 0 || folders[len(folders)-1].Path != path {
			folders = append(folders, Folder{Path: path})
		}
		folders[len(folders)-1].NoteCount++
	}
	return folders, nil
}

// allFolders visits only the first note of each folder.
func allFolders(view *catalog.View, parent string) (folders []Folder) {
	for from, found := "", true; found; {
		found = false
		for entry := range view.Under(parent, from) {
			if path := folderOf(entry, parent); path != "" {
				folders = append(folders, Folder{Path: path, NoteCount: view.CountUnder(path + "/")})
				from, found = catalog.After(path+"/"), true
				break
			}
		}
	}
	return folders
}

// folderOf returns the folder directly inside parent that holds a note, or "".
func folderOf(entry *note.Entry, parent string) string {
	slash := strings.IndexByte(entry.Path[len(parent):], '/')
	if slash < 0 {
		return ""
	}
	return entry.Path[:len(parent)+slash]
}
