package main

import (
	"maps"
	"os"
	"syscall"
)

// A seeded hub has rareNotes of its notes in the folder rare, evenly spread
// through the log, and the rest in shared.
const (
	rare      = "rare"
	rareNotes = 1000
)

// A template is a stopped hub's data folder, and what it takes to use a copy.
type template struct {
	dir, writer, rareReader, origin string
	folders                         map[string]digest
}

var templates = map[int]*template{}

// startSeededHub starts a hub that holds the given number of notes, at least
// rareNotes, and returns the token of a user who sees only the rare ones. The
// notes are written once for each size; each run gets a copy. It must make the
// run's first notes.
func (r *run) startSeededHub(notes int) (h *hub, rareReader string, err error) {
	if templates[notes] == nil {
		maker := &run{product: notewire}
		_, err := maker.sample(contender{measure: func(r *run) (_ []float64, err error) {
			templates[notes], err = r.makeTemplate(notes)
			return nil, err
		}})
		if err != nil {
			return nil, "", err
		}
	}
	t := templates[notes]
	dir, err := r.folder()
	if err != nil {
		return nil, "", err
	}
	if err := os.CopyFS(dir, os.DirFS(t.dir)); err != nil {
		return nil, "", err
	}
	syscall.Sync() // or the measured writes would wait for the copy to reach the disk
	if h, err = r.startHubIn(dir); err != nil {
		return nil, "", err
	}
	h.writer, h.origin = t.writer, t.origin
	r.ledger.made, r.ledger.folders = notes, maps.Clone(t.folders)
	return h, t.rareReader, nil
}

func (r *run) makeTemplate(notes int) (*template, error) {
	h, err := r.startHub()
	if err != nil {
		return nil, err
	}
	tokens, err := h.addUsers(rare, []object{{"read": []string{rare + "/**"}}})
	if err != nil {
		return nil, err
	}
	origin, err := h.head()
	if err != nil {
		return nil, err
	}
	err = r.seed(h, notes, func(number int) string {
		if number%(notes/rareNotes) == 0 {
			return rare
		}
		return shared
	})
	if err != nil {
		return nil, err
	}
	if err := h.stop(); err != nil {
		return nil, err
	}
	kept := h.dir + "-template"
	if err := os.Rename(h.dir, kept); err != nil {
		return nil, err
	}
	return &template{kept, h.writer, tokens[0], origin, r.ledger.folders}, nil
}
