package folder

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/notewire/notewire/note"
)

// scanFacts is what the last whole scan says of the folder itself.
type scanFacts struct {
	complete, empty bool
	took            time.Duration
}

// look brings the records up to date with the files.
func (s *syncer) look() error {
	s.lookedAt = time.Now()
	names := s.changed
	s.changed = map[string]bool{}
	for _, w := range s.waiting {
		names[w.name] = true
	}
	if s.rescan || twoSpellings(names) {
		return s.lookEverywhere()
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		s.lookAt(name)
	}
	return nil
}

// twoSpellings spots a change of letter case. Some disks then answer to both
// names, and only a listing shows which is real.
func twoSpellings(names map[string]bool) bool {
	folded := make(map[string]bool, len(names))
	for name := range names {
		folded[note.Fold(name)] = true
	}
	return len(folded) < len(names)
}

func (s *syncer) lookEverywhere() error {
	found := s.disk.scan(".", s.selection, s.entering)
	if err := found.unreadable["."]; err != nil {
		return cannotOpen(s.options.Folder, errors.Unwrap(err))
	}
	s.scans++
	s.rescan, s.OtherFiles = false, found.otherFiles
	s.lastScan = scanFacts{complete: len(found.unreadable) == 0, empty: found.entries == 0, took: time.Since(s.lookedAt)}
	clear(s.blocked)
	s.takeIn(found)

	for _, link := range found.links {
		found.unreadable[link] = errNotAFile
	}
	for notePath, r := range s.records {
		if r.seen != s.scans {
			if name := cmp.Or(r.name, notePath); within(found.unreadable, pathOf(name)) {
				s.cannotSee(notePath, found.links)
			} else {
				s.sawNothing(notePath)
			}
		}
		if !r.atRest() {
			s.dirty[notePath] = true
		}
	}
	for _, name := range found.leftovers {
		s.recoverLeftover(name)
	}
	return nil
}

func (s *syncer) cannotSee(notePath string, links []string) {
	s.block(notePath, nil)
	if s.lastScan.complete || slices.Contains(links, notePath) {
		s.failOnce(notePath, errors.New("it is a symbolic link or behind one, which sync does not follow; remove the link, or leave it out with --exclude"))
	}
}

func (s *syncer) takeIn(found *listing) {
	for _, notePath := range slices.Sorted(maps.Keys(found.unreadable)) {
		s.failOnce(notePath, found.unreadable[notePath])
	}
	now := time.Now()
	for _, files := range found.files {
		for _, f := range files {
			s.sawFile(f, now)
		}
	}
}

// lookAt examines one name, which may be a new folder.
func (s *syncer) lookAt(name string) {
	notePath := cmp.Or(s.aliases[name], pathOf(name))
	found, err := s.disk.stat(name)
	if err == nil && found.kind == fs.ModeDir && s.selection.enters(notePath) {
		s.takeIn(s.disk.scan(name, s.selection, s.entering))
	}
	if !note.IsMarkdown(name) || !s.selection.has(notePath) {
		return
	}
	r := s.records[notePath]
	switch {
	case r != nil && r.file != absent && cmp.Or(r.name, notePath) != name:
		s.rescan, s.again = true, true
	case err == nil && found.kind == 0:
		s.sawFile(file{notePath, name, found.stamp}, time.Now())
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, errNotAFolder) || found.kind == fs.ModeDir:
		s.sawNothing(notePath)
	case err != nil:
		s.block(notePath, unreadable(err))
	default:
		s.block(notePath, nil)
	}
}

func (s *syncer) sawFile(f file, now time.Time) {
	notePath := cmp.Or(s.aliases[f.name], f.path)
	r := s.records[notePath]
	if r == nil {
		if err := checkSendable(notePath); err != nil {
			s.failOnce(notePath, err)
			return
		}
		r = s.edit(notePath)
	}
	name := cmp.Or(r.name, notePath)
	if r.seen == s.scans && name != f.name && s.disk.has(name) {
		s.block(notePath, sameNameError(min(name, f.name), max(name, f.name)))
		return
	}
	r.seen = s.scans
	if name != f.name {
		s.setName(notePath, s.edit(notePath), f.name)
	}
	delete(s.blocked, notePath)
	if r.has(stamped) && r.stamp == f.stamp {
		delete(s.waiting, notePath)
		return
	}
	if !s.settled(notePath, f.name, f.stamp, now) {
		return
	}
	now = time.Now()
	text, read, err := s.disk.read(f.name)
	switch {
	case overtaken(err) || err == nil && read != f.stamp:
		s.lookAgain(notePath)
	case err != nil:
		s.block(notePath, err)
	default:
		s.fileHas(notePath, digestOf(text), read, now)
	}
}

func (s *syncer) sawNothing(notePath string) {
	delete(s.blocked, notePath)
	r := s.records[notePath]
	if r == nil {
		return
	}
	if r.file != absent {
		s.edit(notePath).file = absent
		r.marks &^= stamped | readOnly
	}
	if r.base == absent || r.hub == absent {
		delete(s.waiting, notePath)
		return
	}
	s.settled(notePath, cmp.Or(r.name, notePath), stamp{}, time.Now())
}

// fileHas notes a file's text. The stamp was taken after the time given.
func (s *syncer) fileHas(notePath string, text digest, found stamp, now time.Time) {
	r := s.edit(notePath)
	if text != r.file {
		r.marks &^= readOnly
	}
	r.file, r.stamp, r.marks = text, found, r.marks&^stamped
	if found != (stamp{}) && found.dependable(now) {
		r.marks |= stamped
	}
	delete(s.waiting, notePath)
}

// block leaves a path alone on both sides until it is looked at again.
func (s *syncer) block(notePath string, reason error) {
	s.blocked[notePath] = true
	delete(s.waiting, notePath)
	if reason != nil {
		s.failOnce(notePath, reason)
	}
}

func (s *syncer) nameOf(notePath string) string { return cmp.Or(s.records[notePath].name, notePath) }

func (s *syncer) setName(notePath string, r *record, name string) {
	if s.aliases[r.name] == notePath {
		delete(s.aliases, r.name)
	}
	if r.name = name; name == notePath {
		r.name = ""
	} else if name != "" && pathOf(name) != notePath {
		s.aliases[name] = notePath
	}
}

// recoverLeftover keeps a temporary file, as it may be one that was swapped out.
func (s *syncer) recoverLeftover(name string) {
	if s.options.DryRun {
		return
	}
	stem := strings.TrimSuffix(strings.TrimPrefix(path.Base(name), temporaryPrefix), temporarySuffix)
	if _, err := s.disk.trash(name, "interrupted/"+stem+".md"); err != nil {
		s.failOnce(name, unwritable(err))
	}
}
