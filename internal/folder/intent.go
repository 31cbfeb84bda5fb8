package folder

import (
	"errors"
	"io/fs"
	"path"
	"time"
)

// intent is a change to a file that is saved before it is made. Without it, a
// kill would leave sync's own work looking like someone's edit.
type intent struct {
	Path, Name string
	// Text is what the file will hold, or absent if it goes to the trash.
	Text digest
	// From is the path that the file leaves, if it follows a move.
	From string `json:",omitempty"`
}

// withIntents saves the intents, and then has act carry them out and record them.
func (s *syncer) withIntents(intents []intent, act func()) error {
	if len(intents) == 0 {
		return nil
	}
	s.setIntents(intents)
	defer s.setIntents(nil)
	if err := s.checkpoint(); err != nil {
		return err
	}
	act()
	return nil
}

// resume records those intents of a killed run that the files show to be done.
// The rest are forgotten, which at worst gives a conflict copy.
func (s *syncer) resume() error {
	intents := s.intents
	if len(intents) == 0 {
		return nil
	}
	s.setIntents(nil)
	d, err := openDisk(s.options.Folder)
	if err != nil {
		return nil //nolint:nilerr // The first pass reports it.
	}
	s.disk = d
	defer func() {
		d.close()
		s.disk = nil
	}()
	for _, in := range intents {
		switch {
		case s.records[in.Path] == nil: // no longer selected
		case in.Text == absent:
			if s.lacks(in.Name) {
				s.trashed(in.Path)
			}
		case !s.holds(in.Name, in.Text):
		case in.From == "":
			s.placed(in.Path, in.Name, in.Text, stamp{}, time.Time{})
		case s.records[in.From] != nil && s.lacks(s.nameOf(in.From)):
			d.touched[path.Dir(s.nameOf(in.From))] = true
			s.renamed(pair{in.From, in.Path}, in.Name)
		}
		d.touched[path.Dir(in.Name)] = true
	}
	return d.flush()
}

func (s *syncer) lacks(name string) bool {
	_, err := s.disk.stat(name)
	return errors.Is(err, fs.ErrNotExist)
}
