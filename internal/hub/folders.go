package hub

import (
	"context"
	"strings"

	"github.com/notewire/notewire/internal/auth"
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
	var folders []Folder
	for entry := range g.readable(g.view.Under(parent, "")) {
		slash := strings.IndexByte(entry.Path[len(parent):], '/')
		if slash < 0 {
			continue
		}
		if path := entry.Path[:len(parent)+slash]; len(folders) == 0 || folders[len(folders)-1].Path != path {
			folders = append(folders, Folder{Path: path})
		}
		folders[len(folders)-1].NoteCount++
	}
	return folders, nil
}
