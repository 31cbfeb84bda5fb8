package folder

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/notewire/notewire/note"
)

// plan is what one pass will do.
type plan struct {
	moves   []pair // on the hub, after the folder
	renames []pair // in the folder, after the hub
	steps   [keepBoth + 1][]string
	// missing counts the deleted files whose notes are not hidden just yet.
	missing int
}

// plan sorts the dirty paths by what they need. It changes nothing.
func (s *syncer) plan() *plan {
	// A file that is being saved holds up its path in every letter case.
	unsettled := map[string]bool{}
	for path, w := range s.waiting {
		unsettled[note.Fold(path)] = unsettled[note.Fold(path)] || !w.missing()
	}
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(s.dirty)), func(path string) bool {
		return s.records[path] == nil || s.blocked[path] || len(unsettled) > 0 && unsettled[note.Fold(path)]
	})
	p, paired := &plan{}, map[string]bool{}
	p.renames = s.pairRenames(paths, paired)
	if s.options.Kb == "" {
		p.moves = s.pairMoves(paths, paired)
	}
	busy := s.filesAreMoving()
	for _, path := range paths {
		r, w := s.records[path], s.waiting[path]
		next := r.step()
		if next == hide && s.options.Kb != "" {
			next = download
		}
		switch early := w != nil && !s.gone(w); {
		case paired[path]:
		case next == hide && (early || busy && w != nil && s.lookedAt.Sub(w.since) < 4*s.options.Grace):
			p.missing++
		case !early:
			p.steps[next] = append(p.steps[next], path)
		}
	}
	return p
}

// filesAreMoving reports whether files are still vanishing or appearing. A file
// that is gone may then be one of many, or about to turn up under another name.
func (s *syncer) filesAreMoving() bool {
	for path, w := range s.waiting {
		if !s.gone(w) && (w.missing() || s.records[path].base == absent) {
			return true
		}
	}
	return false
}

func (s *syncer) carryOut(ctx context.Context, p *plan) error {
	for _, path := range p.steps[agree] {
		s.agree(path)
	}
	if err := s.follow(p); err != nil {
		return err
	}
	if err := s.push(ctx, p); err != nil {
		return err
	}
	return s.pull(ctx, slices.Concat(p.steps[download], p.steps[keepBoth]))
}

// agree notes that both sides have the same text, or that neither has one.
func (s *syncer) agree(path string) {
	if r := s.records[path]; !r.atRest() {
		s.edit(path)
		r.base, r.sent, r.sentBefore, r.movedFrom = r.hub, absent, absent, ""
		r.marks &= stamped
		if r.hub == absent {
			s.setName(path, r, "")
			delete(s.records, path)
		}
	}
	delete(s.told, path)
	delete(s.outraced, path)
	s.done(path)
}

// done takes a path off the list until one side changes again.
func (s *syncer) done(path string) {
	delete(s.dirty, path)
	delete(s.waiting, path)
}

// preview reports a plan's events without carrying it out.
func (s *syncer) preview(p *plan) {
	for _, move := range p.moves {
		s.add(Event{Kind: Moved, Path: move.to, PreviousPath: move.from})
		if s.records[move.to].file != s.records[move.from].base {
			s.add(Event{Kind: Uploaded, Path: move.to})
		}
	}
	for _, rename := range p.renames {
		s.add(Event{Kind: Renamed, Path: rename.to, PreviousPath: rename.from})
		after := *s.records[rename.from]
		after.hub = s.records[rename.to].hub
		p.steps[after.step()] = append(p.steps[after.step()], rename.to)
	}
	for next, kind := range [...]Kind{upload: Uploaded, download: Downloaded, hide: Hidden, trash: Trashed, keepBoth: Conflict} {
		for _, path := range p.steps[next] {
			switch {
			case kind == Uploaded && (s.options.Kb != "" || s.records[path].has(readOnly)):
				s.add(Event{Kind: Warning, Path: path, Message: errReadOnly.Error()})
			case kind == Conflict:
				s.add(Event{Kind: kind, Path: path, Message: "both sides changed; the folder's text would be kept in a conflict copy"})
			case kind != "":
				s.add(Event{Kind: kind, Path: path})
			}
		}
	}
}

var errReadOnly = errors.New("the file differs from the hub, where it is read-only; it stays as it is, and deleting it brings back the hub's text")
