package folder

import "time"

// follow renames the files whose notes have moved, and trashes those whose notes have gone.
func (s *syncer) follow(p *plan) error {
	var intents []intent
	for _, move := range p.renames {
		// The rename itself reports a name that cannot be had.
		name, _ := s.newName(move.to)
		intents = append(intents, intent{Path: move.to, Name: name, Text: s.records[move.from].file, From: move.from})
	}
	for _, path := range p.steps[trash] {
		intents = append(intents, intent{Path: path, Name: s.nameOf(path)})
	}
	return s.withIntents(intents, func() {
		for _, move := range p.renames {
			s.rename(move)
		}
		for _, path := range p.steps[trash] {
			s.trash(path)
		}
	})
}

// rename makes a file follow its note. Its base goes along, so an edit on either
// side is then seen as usual.
func (s *syncer) rename(move pair) {
	old := s.nameOf(move.from)
	name, err := s.newName(move.to)
	if err == nil && name != old {
		err = s.disk.move(old, name)
	}
	if err != nil && !s.disk.has(old) {
		s.lookAgain(move.from)
		return
	}
	if err != nil {
		s.done(move.from)
		s.couldNotWrite(move.to, name, err)
		return
	}
	s.renamed(move, name)
	s.disk.removeEmptyFolders(old)
	s.changed[name], s.again = true, true
	s.add(Event{Kind: Renamed, Path: move.to, PreviousPath: move.from})
}

// renamed records that a file has followed its note.
func (s *syncer) renamed(move pair, name string) {
	from, to := s.edit(move.from), s.edit(move.to)
	if to.base == absent {
		to.base, to.marks = from.ancestor(), from.marks&afterReset
	}
	s.fileHas(move.to, from.file, from.stamp, time.Now())
	to.marks &^= stamped
	to.movedFrom, to.seen, from.file = "", s.scans, absent
	s.agree(move.from)
	s.setName(move.to, to, name)
}

// trash removes a file whose note has gone, unless it has just been edited.
func (s *syncer) trash(path string) {
	r, name := s.records[path], s.nameOf(path)
	if !s.unchanged(name, r) {
		s.lookAgain(path)
		return
	}
	trashed, err := s.disk.trash(name, path)
	if err != nil {
		s.couldNotWrite(path, name, err)
		return
	}
	if !s.holds(trashed, r.file) {
		_ = s.disk.rename(trashed, name) // else a still newer file has the name
		s.lookAgain(path)
		return
	}
	s.trashed(path)
	s.disk.removeEmptyFolders(name)
	s.deletions = append(s.deletions, time.Now())
	s.add(Event{Kind: Trashed, Path: path})
}

// trashed records that a file has gone after its note.
func (s *syncer) trashed(path string) {
	s.records[path].file = absent
	s.agree(path)
}
