package catalog

import (
	"runtime"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/notewire/notewire/note"
)

// Slot always holds a note's present entry, or nil while the note is hidden.
type Slot = atomic.Pointer[note.Entry]

// slots has one Slot for each note id. A hidden note keeps its own only while
// someone holds it, so that notes which come and go leave nothing behind.
type slots struct {
	mu     sync.Mutex
	live   map[int64]*Slot
	hidden map[int64]weak.Pointer[Slot]
}

func newSlots(notes int) *slots {
	return &slots{live: make(map[int64]*Slot, notes), hidden: map[int64]weak.Pointer[Slot]{}}
}

func (s *slots) of(noteID int64) *Slot {
	s.mu.Lock()
	defer s.mu.Unlock()
	slot := s.find(noteID)
	if slot == nil {
		slot = new(Slot)
		s.hide(noteID, slot)
	}
	return slot
}

// swap makes entry the note's present one, and returns the one before.
func (s *slots) swap(noteID int64, entry *note.Entry) *note.Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	slot := s.find(noteID)
	if slot == nil {
		slot = new(Slot)
	}
	if entry == nil {
		s.hide(noteID, slot)
	} else {
		s.live[noteID] = slot
	}
	return slot.Swap(entry)
}

func (s *slots) find(noteID int64) *Slot {
	if slot := s.live[noteID]; slot != nil {
		return slot
	}
	return s.hidden[noteID].Value()
}

func (s *slots) hide(noteID int64, slot *Slot) {
	delete(s.live, noteID)
	if s.hidden[noteID].Value() != slot {
		s.hidden[noteID] = weak.Make(slot)
		runtime.AddCleanup(slot, s.forget, noteID)
	}
}

func (s *slots) forget(noteID int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// The note may have got another slot since this one was let go.
	if s.hidden[noteID].Value() == nil {
		delete(s.hidden, noteID)
	}
}
