package watch

import (
	"context"
	"math"
	"slices"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// A fire lists no more changes than this to any one reader.
const maxChanges = 100

// recipients returns those by whose access a watch's fires are delivered. A
// webhook stands in for the owner.
func recipients(w *store.Watch) []store.Recipient {
	if len(w.Users) == 0 {
		return []store.Recipient{w.Owner}
	}
	return w.Users
}

func isGone(err error) bool { return note.CodeOf(err) == note.Unauthenticated }

// visible returns what a reader may be told now of a watch's changes.
func (s *Service) visible(ctx context.Context, session *auth.Session, w *store.Watch, changes []note.Change) ([]note.Change, error) {
	if w.Kb != "" {
		reader, err := session.Reader(ctx)
		if err != nil || !reader.CanUse(w.Kb) {
			return nil, err
		}
		return changes, nil
	}
	told, err := s.hub.Retell(ctx, session, changes)
	for i := range told {
		told[i].Note = nil
	}
	return slices.DeleteFunc(told, func(change note.Change) bool { return !wants(w, change) }), err
}

// stillVisible is visible for a reader who has had these changes in view before.
// The feed withholds a removal from before a change of access because the reader
// may never have had its path, which here it did.
func (s *Service) stillVisible(ctx context.Context, session *auth.Session, w *store.Watch, changes []note.Change) ([]note.Change, error) {
	changes = slices.Clone(changes)
	for i := range changes {
		changes[i].Position = math.MaxInt64
	}
	return s.visible(ctx, session, w, changes)
}

// partFor returns what both a recipient and the owner may read now of a fire.
// If that is nothing, it says why.
func (s *Service) partFor(ctx context.Context, recipient store.Recipient, w *store.Watch, f *store.Fire) (part store.Report, whyNot string, err error) {
	part = store.Report{Changes: f.Changes, Reset: f.Reset, JudgedAt: s.hub.Head().Position}
	if muted, err := s.hasMuted(ctx, recipient.ID, w); err != nil || muted {
		return part, recipient.Name + " has muted " + w.Owner.Name, err
	}
	if recipient.ID != w.Owner.ID {
		session := s.auth.ActFor(recipient.ID)
		var withRemovals []note.Change
		if part.Changes, err = s.visible(ctx, session, w, f.Changes); err == nil {
			withRemovals, err = s.stillVisible(ctx, session, w, f.Changes)
		}
		// As in the feed, a reset stands in for removals from before a change of access.
		part.Reset = part.Reset || len(withRemovals) > len(part.Changes)
		if isGone(err) {
			return part, recipient.Name + " no longer exists", nil
		}
		if err != nil {
			return part, "", err
		}
	}
	if part.Changes, err = s.stillVisible(ctx, s.auth.ActFor(w.Owner.ID), w, part.Changes); err != nil {
		return part, "", err
	}
	if len(part.Changes) == 0 && !part.Reset {
		return part, recipient.Name + " can read none of the changes", nil
	}
	if len(part.Changes) > maxChanges || slices.Contains(f.TruncatedFor, recipient.ID) {
		part.Changes, part.TruncatedFor = part.Changes[:min(len(part.Changes), maxChanges)], []string{recipient.ID}
	}
	return part, "", nil
}

// gatherer keeps, of a window's changes, the first that each reader can see. One
// cap for all would cut off a recipient whose notes come late in the window.
type gatherer struct {
	service *Service
	watch   *store.Watch
	report  store.Report
	// listeners are the readers who still have room.
	listeners []*listener
	// latest is the index of the last change kept for a path.
	latest map[string]int
}

type listener struct {
	id      string
	session *auth.Session
	seen    int
}

func (s *Service) newGatherer(w *store.Watch) *gatherer {
	g := &gatherer{service: s, watch: w, latest: map[string]int{}, report: store.Report{JudgedAt: s.hub.Head().Position}}
	g.listeners = []*listener{{id: w.Owner.ID, session: s.auth.ActFor(w.Owner.ID)}}
	for _, user := range w.Users {
		if user.ID != w.Owner.ID {
			g.listeners = append(g.listeners, &listener{id: user.ID, session: s.auth.ActFor(user.ID)})
		}
	}
	return g
}

func (g *gatherer) add(ctx context.Context, change note.Change) error {
	if !wants(g.watch, change) || g.merge(change) {
		return nil
	}
	keep := false
	for _, l := range slices.Clone(g.listeners) {
		judge := g.service.visible
		if l.id == g.watch.Owner.ID {
			judge = g.service.stillVisible
		}
		told, err := judge(ctx, l.session, g.watch, []note.Change{change})
		if err != nil && !isGone(err) {
			return err
		}
		if l.seen += len(told); l.seen > maxChanges {
			g.report.TruncatedFor = append(g.report.TruncatedFor, l.id)
		}
		if err != nil || l.seen > maxChanges {
			g.listeners = slices.DeleteFunc(g.listeners, func(other *listener) bool { return other == l })
		} else if len(told) > 0 {
			keep = true
		}
	}
	if keep {
		g.latest[change.Path] = len(g.report.Changes)
		g.report.Changes = append(g.report.Changes, change)
	}
	return nil
}

// merge folds an update into the note's last one, so that an editor that saves
// every second does not fill the fire.
func (g *gatherer) merge(change note.Change) bool {
	i, known := g.latest[change.Path]
	if !known || change.Event != note.Update {
		return false
	}
	last := &g.report.Changes[i]
	if last.Event != note.Update || last.Version.NoteID != change.Version.NoteID || !slices.Equal(last.Version.Subgraphs, change.Version.Subgraphs) {
		return false
	}
	last.Version = change.Version
	return true
}
