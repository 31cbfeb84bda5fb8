package folder

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/notewire/notewire/note"
)

// push makes a plan's writes to the hub. Each is noted in the saved state before
// it is sent, so that the feed's report of it is known as our own even if the
// answer is lost.
func (s *syncer) push(ctx context.Context, p *plan) error {
	b := &batch{hub: s.hub, before: s.checkpoint}
	for _, move := range p.moves {
		if err := b.add(ctx, s.moveWrite(move)); err != nil {
			return err
		}
	}
	for _, path := range p.steps[hide] {
		if !s.lastScan.complete {
			s.failOnce(path, errors.New("the file is missing, but its note was kept, as a part of the folder cannot be read"))
		} else if err := b.add(ctx, s.hideWrite(path)); err != nil {
			return err
		}
	}
	for _, path := range p.steps[upload] {
		if w, ok := s.uploadWrite(path); ok {
			if err := b.add(ctx, w); err != nil {
				return err
			}
		}
	}
	return b.flush(ctx)
}

func (s *syncer) moveWrite(move pair) write {
	from, to := s.edit(move.from), s.edit(move.to)
	from.marks |= hiding
	to.send(from.hub)
	prefix := s.selection.prefix
	return write{
		edit:  note.Edit{Move: &note.MoveEdit{Path: prefix + move.from, To: prefix + move.to, ExpectedHash: from.hub.expected()}},
		taken: func() { s.wrote(Event{Kind: Moved, Path: move.to, PreviousPath: move.from}) },
		refused: func(err error) {
			to.sent, to.sentBefore = to.sentBefore, absent
			s.noteStays(move.from, fmt.Sprintf("moved to %q", move.to), err)
		},
	}
}

func (s *syncer) hideWrite(path string) write {
	r := s.edit(path)
	r.marks |= hiding
	return write{
		edit: note.Edit{Hide: &note.HideEdit{Path: s.selection.prefix + path, ExpectedHash: r.hub.expected()}},
		taken: func() {
			s.deletions = append(s.deletions, time.Now())
			s.wrote(Event{Kind: Hidden, Path: path})
		},
		refused: func(err error) { s.noteStays(path, "hidden", err) },
	}
}

// noteStays handles the refusal to move or hide a missing file's note. Unless the
// feed can explain that, it forgets that the file was here, so that it is downloaded.
func (s *syncer) noteStays(path, attempt string, refusal error) {
	r := s.edit(path)
	r.marks &^= hiding
	if overtakenOnHub(refusal) && !s.outraced[path] {
		s.hubKnowsMore(path, refusal)
		return
	}
	r.base, s.again = absent, true
	delete(s.waiting, path)
	s.fail(path, fmt.Errorf("the note cannot be %s, so its file comes back: %w", attempt, refusal))
}

func (s *syncer) uploadWrite(path string) (write, bool) {
	r := s.records[path]
	if r.has(readOnly) {
		s.done(path)
		return write{}, false
	}
	if s.options.Kb != "" {
		s.markReadOnly(path, errReadOnly)
		return write{}, false
	}
	text, _, err := s.disk.read(s.nameOf(path))
	if overtaken(err) || err == nil && digestOf(text) != r.file {
		s.lookAgain(path)
		return write{}, false
	}
	if err != nil {
		s.block(path, err)
		return write{}, false
	}
	s.edit(path).send(r.file)
	return write{
		edit: note.Edit{Upsert: &note.UpsertEdit{Path: s.selection.prefix + path, Content: text, ExpectedHash: r.hub.expected()}},
		taken: func() {
			s.wrote(Event{Kind: Uploaded, Path: path})
			s.warnOfFrontMatter(path, note.Parse(path, text).Warnings)
		},
		refused: func(err error) {
			switch {
			case overtakenOnHub(err):
				s.hubKnowsMore(path, err)
			case note.CodeOf(err) == note.Forbidden:
				s.markReadOnly(path, err)
			default:
				s.failOnce(path, err)
			}
		},
	}, true
}

func (s *syncer) markReadOnly(path string, reason error) {
	s.edit(path).marks |= readOnly
	s.done(path)
	s.fail(path, reason)
}

// wrote leaves the records to the feed, which the next pass reads.
func (s *syncer) wrote(event Event) {
	s.done(event.Path)
	s.done(event.PreviousPath)
	s.again = true
	s.add(event)
}

func overtakenOnHub(err error) bool {
	code := note.CodeOf(err)
	return code == note.Conflict || code == note.NotFound || code == note.PathConflict
}
