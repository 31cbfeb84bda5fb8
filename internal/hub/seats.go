package hub

import (
	"sync"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/note"
)

// seats counts open streams and parked polls.
type seats struct {
	mu           sync.Mutex
	total        int
	byCredential map[string]int
}

// Seat counts a stream or a parked poll against the limits, until leave.
func (h *Hub) Seat(session *auth.Session) (leave func(), err error) {
	s, credential := &h.seats, session.Credential()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.total >= h.limits.MaxStreams {
		return nil, tooManyStreams("this hub", s.total, "max-streams")
	}
	if taken := s.byCredential[credential]; taken >= h.limits.MaxStreamsPerCredential {
		return nil, tooManyStreams("this credential", taken, "max-streams-per-credential")
	}
	if s.byCredential == nil {
		s.byCredential = map[string]int{}
	}
	s.total++
	s.byCredential[credential]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.total--
		if s.byCredential[credential]--; s.byCredential[credential] == 0 {
			delete(s.byCredential, credential)
		}
	}, nil
}

// Seated counts the open streams and parked polls.
func (h *Hub) Seated() int {
	h.seats.mu.Lock()
	defer h.seats.mu.Unlock()
	return h.seats.total
}

func tooManyStreams(who string, open int, flag string) error {
	return note.Errorf(note.TooManyStreams, "%s has reached its limit of %d open streams and polls; close some, or start the hub with a higher --%s",
		who, open, flag).With("limit", flag)
}
