package federation

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

// Source is a hub to read from: this one, or a kb.
type Source interface {
	Note(ctx context.Context, session *auth.Session, path string) (*note.Entry, error)
	Similar(ctx context.Context, session *auth.Session, path string, first int) ([]*hub.Hit, error)
	Changes(ctx context.Context, session *auth.Session, query hub.FeedQuery, waitSeconds int) (*note.Page, error)
	// Follow returns a feed. A kb's Next may wait for the network. After
	// KB_UNAVAILABLE it can still be used, and wakes its reader to try again.
	Follow(session *auth.Session, query hub.FeedQuery, wake func()) (hub.Feed, error)
}

// Source returns the kb of this name, or this hub for "". detail says what to
// fetch of each note. With nil, a kb's changes come without their notes.
func (k *Kbs) Source(ctx context.Context, session *auth.Session, name string, detail *Detail) (Source, error) {
	if name == "" {
		return local{k.hub}, nil
	}
	name, err := note.CleanLabel("kb", name)
	if err != nil {
		return nil, err
	}
	r := remote{Kbs: k, name: name, detail: detail}
	_, err = r.link(ctx, session)
	return r, err
}

type local struct{ *hub.Hub }

func (l local) Follow(session *auth.Session, query hub.FeedQuery, wake func()) (hub.Feed, error) {
	return l.Hub.Follow(session, query, wake)
}

// remote is a kb behind the check of its reader's access.
type remote struct {
	*Kbs
	name   string
	detail *Detail
}

func (r remote) link(ctx context.Context, session *auth.Session) (link, error) {
	kb, err := r.auth.Kb(ctx, session, r.name)
	if err != nil {
		return link{}, err
	}
	return r.linkTo(kb), nil
}

// otherNodeGrace is the time that another node has to store an invite that it has just tried.
const otherNodeGrace = 300 * time.Millisecond

// guarded runs a call to the kb. It checks the reader before and after, since
// the call may outlast a revocation, and calls again if the kb was replaced meanwhile.
func guarded[T any](ctx context.Context, r remote, session *auth.Session, fetch func(link) (T, error)) (none T, err error) {
	l, err := r.link(ctx, session)
	for err == nil {
		result, failure := fetch(l)
		if note.CodeOf(failure) == note.KbRefused {
			// The first use of a rotated invite ends the old one, a moment before the new one is stored.
			rest(ctx, otherNodeGrace, nil)
			l.pairing.RLock()
			l.pairing.RUnlock() //nolint:staticcheck // Waiting is all that it is for.
		}
		used := l.kb
		if l, err = r.link(ctx, session); err == nil && l.kb == used {
			return result, failure
		}
	}
	return none, err
}

func (r remote) noteDetail() *Detail { return cmp.Or(r.detail, &Detail{}) }

func (r remote) Note(ctx context.Context, session *auth.Session, path string) (*note.Entry, error) {
	path, err := note.CleanPath(path, r.hub.Limits())
	if err != nil {
		return nil, err
	}
	query := "query($path: String!) { note(path: $path) " + r.noteDetail().selection() + " }"
	return guarded(ctx, r, session, func(l link) (*note.Entry, error) {
		return call(ctx, l, question[*note.Entry]{query, client.Variables{"path": path}, func(d decoder, raw json.RawMessage) (*note.Entry, error) {
			if string(raw) == "null" {
				return nil, nil
			}
			entry, err := d.note(raw, r.noteDetail())
			if err == nil && entry.Path != path {
				return nil, fmt.Errorf("it sent %q for %q", entry.Path, path)
			}
			return entry, err
		}})
	})
}

func (r remote) Changes(ctx context.Context, session *auth.Session, query hub.FeedQuery, waitSeconds int) (*note.Page, error) {
	if err := r.hub.CheckWait(waitSeconds); err != nil {
		return nil, err
	}
	if waitSeconds > 0 {
		return r.hub.Park(ctx, session, waitSeconds, func(wake func()) (hub.Feed, error) { return r.Follow(session, query, wake) })
	}
	if err := r.check(query); err != nil {
		return nil, err
	}
	return guarded(ctx, r, session, func(l link) (*note.Page, error) { return call(ctx, l, l.page(query, r.detail, 0)) })
}

// check spares the kb a query that is wrong anywhere. The cursor is the kb's to judge.
func (r remote) check(query hub.FeedQuery) error {
	if query.Cursor != "" && !isToken(query.Cursor) {
		return note.Errorf(note.BadCursor, "%.60q is not a cursor; pass a nextCursor unchanged, or none to start again", query.Cursor)
	}
	if _, err := query.Filter.Compile(r.hub.Limits()); err != nil {
		return err
	}
	return r.hub.Limits().CheckRows("limit", query.Limit)
}
