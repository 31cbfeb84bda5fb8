package catalog

import (
	"runtime"
	"testing"
	"time"

	"github.com/notewire/notewire/note"
)

func TestAHiddenNoteKeepsItsSlotOnlyWhileThatIsHeld(t *testing.T) {
	s := newSlots(0)
	for id := range int64(1000) {
		s.swap(id, &note.Entry{})
		s.swap(id, nil)
	}
	held := s.of(7)
	for deadline, left := time.Now().Add(time.Minute), 0; left != 1; {
		if time.Now().After(deadline) {
			t.Fatalf("%d slots are left", left)
		}
		runtime.GC()
		s.mu.Lock()
		left = len(s.live) + len(s.hidden)
		s.mu.Unlock()
	}
	revived := &note.Entry{}
	if before := s.swap(7, revived); before != nil || held.Load() != revived {
		t.Error("the slot that was held does not show the revived note")
	}
}
