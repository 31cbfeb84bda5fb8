package live

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

// errAccessChanged voids a result that was made while the access changed.
var errAccessChanged = errors.New("the access changed")

// Subscription is one caller's live query. It is for one goroutine at a time.
type Subscription struct {
	queries  *Queries
	session  *auth.Session
	query    hub.ListQuery
	where    note.Where
	follower *hub.Follower
	wake     func()
	rested   *time.Timer

	// group is for reader, and is replaced with it. No result from before the
	// position joined may be sent.
	reader *acl.Reader
	group  *group
	joined int64
	// wanted is the position that the next result must reflect, or 0 if none is due.
	wanted int64
	sent   [sha256.Size]byte
}

// Subscribe checks a query, and returns its Subscription. wake is called when
// Next may have something, and must not block.
func (q *Queries) Subscribe(session *auth.Session, query hub.ListQuery, wake func()) (*Subscription, error) {
	limits := q.hub.Limits()
	if err := limits.CheckRows("first", query.First); err != nil {
		return nil, err
	}
	where, err := note.CompileWhere(query.Where, limits)
	if err != nil {
		return nil, err
	}
	follower, err := q.hub.Follow(session, hub.FeedQuery{From: note.Now, Filter: query.Filter, Limit: limits.MaxPageRows}, wake)
	if err != nil {
		return nil, err
	}
	return &Subscription{queries: q, session: session, query: query, where: where, follower: follower, wake: wake}, nil
}

// Next returns the result if it differs from the last that Next returned, and
// otherwise nil. It does not wait.
func (s *Subscription) Next(ctx context.Context) (*Result, error) {
	for {
		if result, err := s.next(ctx); !errors.Is(err, errAccessChanged) {
			return result, err
		}
	}
}

func (s *Subscription) next(ctx context.Context) (*Result, error) {
	if err := s.readFeed(ctx); err != nil || s.wanted == 0 {
		return nil, err
	}
	result, rest, err := s.group.result(s.joined, s.wanted, func(former *Result) (*Result, error) { return s.evaluate(ctx, former) })
	if err != nil {
		return nil, err
	}
	// Another member may have read the notes after this one's access ended.
	if err := s.checkAccess(ctx); err != nil {
		return nil, err
	}
	switch {
	case rest == 0:
		s.wanted = 0
	case s.rested == nil:
		s.rested = time.AfterFunc(rest, s.wake)
	default:
		s.rested.Reset(rest)
	}
	if result.Fingerprint == s.sent {
		return nil, nil
	}
	s.sent = result.Fingerprint
	return result, nil
}

// readFeed finds out whether a new result is due, and from which group.
func (s *Subscription) readFeed(ctx context.Context) error {
	for page := (note.Page{HasMore: true}); page.HasMore; {
		if err := s.follower.Next(ctx, &page); err != nil {
			return err
		}
		if page.Reset || slices.ContainsFunc(page.Changes, s.where.Concerns) {
			s.wanted = max(s.wanted, s.follower.Cursor().Position)
		}
	}
	reader, err := s.session.Reader(ctx)
	if err != nil || reader == s.reader {
		return err
	}
	s.leave()
	query := fmt.Sprintf("%q %v %s %d", s.query.Filter, s.where, s.query.Order, s.query.First)
	s.reader, s.group = reader, s.queries.join(groupKey{query, reader.Fingerprint()})
	s.joined = max(s.queries.hub.Head().Position, reader.ChangedAt)
	s.wanted = s.joined
	return nil
}

// evaluate goes on from the group's former result, if it has one.
func (s *Subscription) evaluate(ctx context.Context, former *Result) (_ *Result, err error) {
	s.queries.evaluations.Add(1)
	position := s.queries.hub.Head().Position
	var list *hub.List
	if former == nil {
		list, err = s.queries.hub.Notes(ctx, s.session, s.query)
	} else {
		list, err = s.queries.hub.Relist(ctx, s.session, s.query, former.List)
	}
	if err != nil {
		return nil, err
	}
	// The group must get nothing that was read under an access other than its own.
	return newResult(list, max(position, s.reader.ChangedAt)), s.checkAccess(ctx)
}

func (s *Subscription) checkAccess(ctx context.Context) error {
	reader, err := s.session.Reader(ctx)
	if err == nil && reader != s.reader {
		return errAccessChanged
	}
	return err
}

func (s *Subscription) leave() {
	if s.group != nil {
		s.queries.leave(s.group)
		s.group = nil
	}
}

// Close ends the wake-ups.
func (s *Subscription) Close() {
	s.follower.Close()
	s.leave()
	if s.rested != nil {
		s.rested.Stop()
	}
}
