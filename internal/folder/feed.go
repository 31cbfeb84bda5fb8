package folder

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

const (
	feedFields = "event path previousPath hash at"
	// maxResets in one catching-up can be changes of access. More are a loop.
	maxResets = 3
	// A long catching-up is saved in pieces of this many records.
	recordsPerCheckpoint = 20_000
)

var errAnotherHub = errors.New("another hub or credential now answers at this address; sync again")

func (s *syncer) feed() client.Feed {
	return client.Feed{From: note.Beginning, Cursor: s.Cursor, Filter: s.selection.filter(), Kb: s.options.Kb, Fields: feedFields}
}

// catchUp reads the feed to its head. It notes the hashes, and touches no file.
func (s *syncer) catchUp(ctx context.Context) error {
	if view := shortHash(s.viewer.ID, s.selection.include.Patterns(), s.selection.exclude.Patterns()); view != s.View {
		if err := s.startOver(ctx, rescoped); err != nil {
			return err
		}
		s.View, s.Cursor = view, ""
	}
	s.caughtUpFrom = s.Cursor
	for resets, more := 0, true; more; {
		page, err := s.hub.ChangesSince(ctx, s.feed(), 0)
		if err != nil {
			return err
		}
		if page.HasMore && !page.Reset && page.NextCursor == s.Cursor {
			return note.Errorf(client.BadAnswer, "the hub's feed does not advance; check that it is a Notewire hub")
		}
		if page.Reset {
			if resets++; resets > maxResets {
				return note.Errorf(note.Unavailable, "the hub keeps resetting its feed; try again later")
			}
			if err := s.startOver(ctx, 0); err != nil {
				return err
			}
		}
		if err := s.apply(page.Changes); err != nil {
			return err
		}
		s.Cursor, more = page.NextCursor, page.HasMore
		if more && len(s.unsaved) >= recordsPerCheckpoint {
			if err := s.checkpoint(); err != nil {
				return err
			}
		}
	}
	s.endSnapshot()
	return nil
}

// startOver gets ready for a snapshot.
func (s *syncer) startOver(ctx context.Context, marks mark) error {
	if s.Cursor != "" {
		rewound, err := s.rewound(ctx)
		if err != nil {
			return err
		}
		if rewound {
			marks |= unsure
			s.add(Event{Kind: Warning, Message: "the hub has lost changes that were synced, as after a restore from a backup; what is newer in the folder is kept"})
		}
	}
	for path := range s.records {
		r := s.edit(path)
		r.marks = r.marks&^readOnly | stale | afterReset | marks
	}
	s.InSnapshot = true
	return nil
}

// rewound reports whether the hub has lost the place at which the cursor stands.
// A mirror does not ask: its hub is right by definition.
func (s *syncer) rewound(ctx context.Context) (bool, error) {
	const query = `query($cursor: String) { viewer { id hubId } page: changesSince(cursor: $cursor, from: BEGINNING, limit: 1) { rewound } }`
	if s.options.Kb != "" {
		return false, nil
	}
	var data struct {
		Viewer client.Viewer
		Page   struct{ Rewound bool }
	}
	if err := s.hub.Do(ctx, query, client.Variables{"cursor": s.Cursor}, &data); err != nil {
		return false, err
	}
	if data.Viewer.HubID != s.viewer.HubID || data.Viewer.ID != s.viewer.ID {
		return false, errAnotherHub
	}
	return data.Page.Rewound, nil
}

func (s *syncer) endSnapshot() {
	if !s.InSnapshot {
		return
	}
	for path, r := range s.records {
		if r.has(stale) {
			s.hubLacks(path)
		}
	}
	s.InSnapshot = false
}

func (s *syncer) apply(changes []client.Change) error {
	for _, change := range changes {
		path, selected := s.selection.local(change.Path)
		if change.Event == note.Remove {
			if selected {
				s.hubLacks(path)
			}
			continue
		}
		hash, err := hex.DecodeString(change.Hash)
		if err != nil || len(hash) != len(absent) {
			return note.Errorf(client.BadAnswer, "the hub sent a change of %.200q without a hash; check that it is a Notewire hub", change.Path)
		}
		movedFrom := ""
		if previous, ok := s.selection.local(change.PreviousPath); ok && s.records[previous] != nil {
			movedFrom = cmp.Or(s.records[previous].movedFrom, previous)
			s.hubLacks(previous)
		}
		if !selected {
			continue
		}
		if err := checkWritable(path); err != nil {
			s.failOnce(path, err)
			continue
		}
		s.hubHas(path, digest(hash), change.At.UnixNano(), movedFrom)
	}
	return nil
}

func (s *syncer) hubHas(path string, hash digest, written int64, movedFrom string) {
	r := s.edit(path)
	switch {
	case hash == r.sent:
		r.base, r.sent, r.sentBefore = hash, absent, absent
	case hash == r.sentBefore:
		r.base, r.sentBefore = hash, absent
	case r.has(unsure) && r.has(stale) && r.hub == r.base && r.base != absent && written < r.hubTime:
		// The hub went back to a text that the folder had left behind.
		r.base = hash
	}
	if hash == r.base {
		r.marks &^= unsure | afterReset
	}
	if hash != r.hub {
		r.marks &^= readOnly
	}
	r.hub, r.hubTime, r.movedFrom = hash, written, cmp.Or(movedFrom, r.movedFrom)
	r.marks &^= stale
	delete(s.outraced, path)
}

func (s *syncer) hubLacks(path string) {
	if s.records[path] == nil {
		return
	}
	r := s.edit(path)
	if r.has(hiding) {
		r.base = absent
	}
	r.hub, r.movedFrom = absent, ""
	r.marks &^= stale | hiding | readOnly
	delete(s.outraced, path)
}

// hubKnowsMore handles an answer that the feed had not led us to expect. The next
// catching-up should explain it; if that has happened already, it is a failure.
func (s *syncer) hubKnowsMore(path string, err error) {
	if s.outraced[path] {
		s.failOnce(path, err)
		return
	}
	s.outraced[path], s.dirty[path], s.again = true, true, true
}
