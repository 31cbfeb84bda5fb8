package hub

import (
	"context"
	"maps"
	"sync"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/note"
)

// seats counts open streams and parked polls.
type seats struct {
	mu           sync.Mutex
	total        int
	byCredential map[string]int
	byClass      map[acl.Class]int
}

// Seat counts a stream or a parked poll against the limits, until leave.
func (h *Hub) Seat(session *auth.Session) (leave func(), err error) {
	reader, err := session.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	s, credential, class := &h.seats, session.Credential(), reader.Class
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.total >= h.limits.MaxStreams {
		return nil, tooManyStreams("this hub", s.total, "max-streams")
	}
	if taken := s.byCredential[credential]; taken >= h.limits.MaxStreamsPerCredential {
		return nil, tooManyStreams("this credential", taken, "max-streams-per-credential")
	}
	// Whatever the limits, strangers leave seats for those who are signed in.
	if taken := s.byClass[class]; class == acl.Anonymous && 2*taken >= h.limits.MaxStreams {
		return nil, tooManyStreams("the public", taken, "max-streams")
	}
	if s.byCredential == nil {
		s.byCredential, s.byClass = map[string]int{}, map[acl.Class]int{}
	}
	s.total++
	s.byClass[class]++
	s.byCredential[credential]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.total--
		s.byClass[class]--
		if s.byCredential[credential]--; s.byCredential[credential] == 0 {
			delete(s.byCredential, credential)
		}
	}, nil
}

// Seated counts the open streams and parked polls, by the class that each had when it began.
func (h *Hub) Seated() map[acl.Class]int {
	h.seats.mu.Lock()
	defer h.seats.mu.Unlock()
	return maps.Clone(h.seats.byClass)
}

func tooManyStreams(who string, open int, flag string) error {
	return note.Errorf(note.TooManyStreams, "%s has reached its limit of %d open streams and polls; close some, or start the hub with a higher --%s",
		who, open, flag).With("limit", flag)
}
