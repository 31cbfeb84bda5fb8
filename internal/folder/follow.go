package folder

import "time"

// rename makes a file follow its note. Its base goes along, so an edit on either
// side is then seen as usual.
func (s *syncer) rename(move pair) {
	old := s.nameOf(move.from)
	name, err := s.newName(move.to)
	if err == nil && name != old {
		err = s.disk.move(old, name)
	}
	if err != nil && !s.exists(old) {
		s.lookAgain(move.from)
		return
	}
	if err != nil {
		s.done(move.from)
		s.couldNotWrite(move.to, name, err)
		return
	}
	from, to := s.edit(move.from), s.edit(move.to)
	if to.base == absent {
		to.base, to.marks = from.ancestor(), from.marks&afterReset
	}
	s.fileHas(move.to, from.file, from.stamp, time.Now())
	to.marks &^= stamped
	to.movedFrom, to.seen, from.file = "", s.scans, absent
	s.agree(move.from)
	s.setName(move.to, to, name)
	s.disk.removeEmptyFolders(old)
	s.changed[name], s.again = true, true
	s.add(Event{Kind: Renamed, Path: move.to, PreviousPath: move.from})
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
	r.file = absent
	s.agree(path)
	s.disk.removeEmptyFolders(name)
	s.deletions = append(s.deletions, time.Now())
	s.add(Event{Kind: Trashed, Path: path})
}
