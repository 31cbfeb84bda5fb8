package watch

import (
	"cmp"
	"context"
	"slices"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// The log does not have a note's old front matter, so a query watch stores its
// whole result with each checkpoint. This bounds that write.
const maxResultNotes = 10_000

func isQuery(w *store.Watch) bool { return len(w.Where) > 0 }

// runQuery returns a query watch's whole result, as of one moment.
func (s *Service) runQuery(ctx context.Context, owner *auth.Session, w *store.Watch) (entries []*note.Entry, err error) {
	all, err := s.hub.AllNotes(ctx, owner, w.Filter, w.Where)
	if err != nil {
		return nil, err
	}
	for entry := range all {
		if len(entries) == maxResultNotes {
			return nil, note.Errorf(note.LimitExceeded, "more than %d notes match, which is the limit for a query watch; narrow it, or watch a filter alone", maxResultNotes)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func encodeResult(entries []*note.Entry) (store.EncodedResult, error) {
	members := make([]store.Member, len(entries))
	for i, entry := range entries {
		members[i] = store.Member{NoteID: entry.NoteID, Version: entry.Version, Path: entry.Path, Subgraphs: entry.Subgraphs}
	}
	return store.EncodeResult(members)
}

// difference tells how a result changed after the position since: the notes that
// left it, and then the others in the order of their versions.
func difference(before []store.Member, after []*note.Entry, since int64) []note.Change {
	unseen := make(map[int64]store.Member, len(before))
	for _, member := range before {
		unseen[member.NoteID] = member
	}
	var changes []note.Change
	for _, entry := range after {
		old, was := unseen[entry.NoteID]
		delete(unseen, entry.NoteID)
		if was && old.Version == entry.Version {
			continue
		}
		change := note.Change{Event: note.Create, Path: entry.Path, Position: entry.Version, Version: entry}
		if was {
			change.Event, change.Before = note.Update, stateOf(old)
		}
		if was && old.Path != entry.Path {
			change.Event, change.PreviousPath = note.Move, old.Path
		}
		changes = append(changes, change)
	}
	slices.SortFunc(changes, func(a, b note.Change) int { return cmp.Compare(a.Position, b.Position) })
	var removals []note.Change
	for _, member := range before {
		if _, left := unseen[member.NoteID]; left {
			// The earliest that it can have left is the safe guess for the access check.
			removals = append(removals, note.Change{Event: note.Remove, Path: member.Path, Position: since + 1, Before: stateOf(member)})
		}
	}
	return append(removals, changes...)
}

func stateOf(member store.Member) *note.State {
	return &note.State{Path: member.Path, Subgraphs: member.Subgraphs}
}

// resultTest tells the changes that may alter a query watch's stored result.
type resultTest struct {
	where note.Where
	paths map[string]bool
}

func (s *Service) newResultTest(ctx context.Context, w *store.Watch) (*resultTest, error) {
	where, err := note.CompileWhere(w.Where, s.hub.Limits())
	if err != nil {
		return nil, err
	}
	members, err := s.store.Reader(ctx).WatchResult(w.ID)
	if err != nil {
		return nil, err
	}
	test := &resultTest{where: where, paths: make(map[string]bool, len(members))}
	for _, member := range members {
		test.paths[member.Path] = true
	}
	return test, nil
}

func (t *resultTest) mayAlter(change note.Change) bool {
	return change.Before != nil && t.paths[change.Before.Path] || change.Version != nil && t.where.Match(change.Version)
}
