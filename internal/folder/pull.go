package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"
)

// About this many downloads share the cost of saving their intents.
const downloadsPerCheckpoint = 500

var errNotAsAnnounced = errors.New("the hub does not give the text that its feed names; sync again later")

// arrival is a hub's text on its way into a file.
type arrival struct {
	path string
	text digest
	*draft
}

// pull writes the hub's texts of these paths to their files.
func (s *syncer) pull(ctx context.Context, paths []string) error {
	var arrivals []arrival
	err := s.fetch(ctx, paths, func(notes []fetched) (err error) {
		if arrivals = append(arrivals, s.stageAll(notes)...); len(arrivals) >= downloadsPerCheckpoint {
			err, arrivals = s.placeAll(arrivals), nil
		}
		return err
	})
	return cmp.Or(s.placeAll(arrivals), err)
}

// stageAll puts texts on the disk, under temporary names.
func (s *syncer) stageAll(notes []fetched) (arrivals []arrival) {
	var drafts []*draft
	for _, n := range notes {
		if a, ok := s.stage(n); ok {
			arrivals, drafts = append(arrivals, a), append(drafts, a.draft)
		}
	}
	s.disk.finish(drafts)
	return arrivals
}

func (s *syncer) placeAll(arrivals []arrival) error {
	intents := make([]intent, len(arrivals))
	for i, a := range arrivals {
		intents[i] = intent{Path: a.path, Name: a.name, Text: a.text}
	}
	return s.withIntents(intents, func() {
		for _, a := range arrivals {
			s.place(a)
		}
	})
}

func (s *syncer) stage(n fetched) (arrival, bool) {
	path := n.path
	delete(s.waiting, path)
	if n.gone {
		s.hubKnowsMore(path, errNotAsAnnounced)
		return arrival{}, false
	}
	r, a := s.records[path], arrival{path: path, text: digestOf(n.text)}
	if a.text != r.hub && (a.text == r.file || a.text == r.base) {
		s.hubKnowsMore(path, errNotAsAnnounced)
		return a, false
	}
	if err := checkReadable(n.text); err != nil {
		s.failOnce(path, err)
		return a, false
	}
	name, err := s.nameOf(path), error(nil)
	if r.file == absent {
		name, err = s.newName(path)
	}
	if err == nil {
		a.draft, err = s.disk.draft(name, n.text)
	}
	if err != nil {
		s.failOnce(path, unwritable(err))
	}
	return a, err == nil
}

func (s *syncer) newName(path string) (string, error) {
	name, err := s.disk.nameFor(path)
	if err == nil && !s.selection.has(pathOf(name)) {
		return "", fmt.Errorf("this disk would spell it %q, which is not selected", name)
	}
	return name, err
}

// place puts a draft where the file is, and keeps the file if it has an edit.
func (s *syncer) place(a arrival) {
	r := s.records[a.path]
	var err error
	switch {
	case a.err != nil:
		err = a.err
	case r.file == absent:
		err = s.disk.create(a.draft)
	case !s.unchanged(a.name, r):
		err = errChanging
	case r.step() == keepBoth || r.has(afterReset):
		if err = s.setAside(a.path, r); err == nil {
			s.fileHas(a.path, absent, stamp{}, time.Time{})
			r.base = absent
			err = s.disk.create(a.draft)
		}
	default:
		err = s.overwrite(a, r)
	}
	if err != nil {
		_ = s.disk.remove(a.temporary) // else the next scan clears it away
		s.couldNotWrite(a.path, a.name, err)
		return
	}
	now := time.Now()
	s.placed(a.path, a.name, a.text, s.disk.stampOf(a.draft), now)
	s.add(Event{Kind: Downloaded, Path: a.path})
}

// placed records that a file has been given a text of the hub's.
func (s *syncer) placed(path, name string, text digest, found stamp, now time.Time) {
	r := s.records[path]
	s.setName(path, r, name)
	s.fileHas(path, text, found, now)
	r.seen = s.scans
	if text == r.hub {
		s.agree(path)
		return
	}
	// The text is newer than the feed, which has yet to confirm it.
	r.base, r.marks = text, r.marks|unsure
	s.done(path)
}

// couldNotWrite looks again if a file came, went or changed just now.
func (s *syncer) couldNotWrite(path, name string, err error) {
	found, statErr := s.disk.stat(name)
	switch {
	case errors.Is(err, errChanging) || s.records[path].file != absent && statErr != nil:
		s.lookAgain(path)
	case errors.Is(err, fs.ErrExist) && statErr == nil && found.kind != 0:
		s.failOnce(path, unwritable(errNotAFile))
	case (errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrNotExist)) && !s.outraced[path]:
		s.outraced[path], s.rescan, s.again = true, true, true
	default:
		s.failOnce(path, unwritable(err))
	}
}

// unchanged reports whether a file still has the text that its record names.
func (s *syncer) unchanged(name string, r *record) bool {
	if found, err := s.disk.stat(name); err == nil && r.has(stamped) {
		return found.stamp == r.stamp
	}
	return s.holds(name, r.file)
}

func (s *syncer) holds(name string, expected digest) bool {
	text, _, err := s.disk.read(name)
	return err == nil && digestOf(text) == expected
}

// overwrite swaps a file out, and only then makes sure that it may go: no look
// beforehand can rule out a save in between, and what is written to a file that is
// still open would go with it.
func (s *syncer) overwrite(a arrival, r *record) error {
	swapped, err := s.disk.replace(a.draft)
	if !swapped {
		return err
	}
	if !s.disk.staysOpen(a.temporary) && s.holds(a.temporary, r.file) {
		_ = s.disk.remove(a.temporary) // else the next scan clears it away
	} else if err := s.keepCopy(a.path, a.temporary, a.name); err != nil {
		s.recoverLeftover(a.temporary)
	}
	return nil
}

// setAside frees a path of a file that the hub may not have.
func (s *syncer) setAside(path string, r *record) error {
	name := s.nameOf(path)
	if r.step() == keepBoth {
		return s.keepCopy(path, name, name)
	}
	to, err := s.disk.trash(name, path)
	if err == nil {
		s.add(Event{Kind: Warning, Path: path, Message: fmt.Sprintf("the note changed while the feed was interrupted; the text before is in %q", to)})
	}
	return err
}

// keepCopy makes a file a conflict copy, which the next pass uploads.
func (s *syncer) keepCopy(path, name, beside string) error {
	copyName, err := s.disk.renameWithLabel(name, beside, "conflict")
	if err == nil {
		s.changed[copyName], s.again = true, true
		s.add(Event{Kind: Conflict, Path: path, Message: fmt.Sprintf("both sides changed; the hub's text is here, and the folder's in %q", copyName)})
	}
	return err
}
