package hub

import (
	"time"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/note"
)

// OnSubject calls wake after each log row about a subject, until stop. wake must not block.
func (h *Hub) OnSubject(subject string, wake func()) (stop func()) {
	return h.bus.Notify(note.Reach{{Kind: note.SubjectKey, Name: subject}}, wake)
}

// OnAccess calls wake whenever a session's access may have changed or ended, until stop.
func (h *Hub) OnAccess(session *auth.Session, wake func()) (stop func()) {
	stopRows, stopExpiry := h.bus.Notify(session.Reach(), wake), onExpiry(session, wake)
	return func() {
		stopRows()
		stopExpiry()
	}
}

func onExpiry(session *auth.Session, wake func()) (stop func()) {
	at := session.ExpiresAt()
	if at.IsZero() {
		return func() {}
	}
	timer := time.AfterFunc(time.Until(at), wake)
	return func() { timer.Stop() }
}
