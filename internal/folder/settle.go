package folder

import "time"

// wait is a file that may be in the middle of a save. Editors delete and
// recreate, or truncate and fill, so missing and empty files wait longest.
type wait struct {
	name  string
	stamp stamp // zero while the file is missing
	// The wait began at since, and the stamp has been the same from steady on.
	since, steady, due time.Time
}

func (w *wait) missing() bool { return w.stamp == stamp{} }

// settled reports whether a file has been left alone for long enough. If not, its
// path waits.
func (s *syncer) settled(path, name string, found stamp, now time.Time) bool {
	needed := s.options.Settle
	if found.size == 0 {
		needed = s.options.Grace
	}
	if found != (stamp{}) && found.age(now) >= needed {
		return true
	}
	w := s.waiting[path]
	if w == nil {
		w = &wait{stamp: found, since: now, steady: now}
		s.waiting[path] = w
	}
	if w.stamp != found {
		w.stamp, w.steady = found, now
	}
	// Counting from steady copes with a file server whose clock runs ahead.
	w.name, w.due = name, w.steady.Add(needed)
	if !w.missing() && found.age(now) > 0 {
		w.due = now.Add(min(needed-found.age(now), w.due.Sub(now)))
	}
	s.dirty[path] = true
	// A file that is written all the time, like a log, is taken as it is.
	return !now.Before(w.due) || found.size > 0 && now.Sub(w.since) >= 2*s.options.Grace
}

// lookAgain is for a file that changed under our hands.
func (s *syncer) lookAgain(path string) {
	s.edit(path).marks &^= stamped
	now := time.Now()
	if s.waiting[path] == nil {
		s.waiting[path] = &wait{since: now}
	}
	w := s.waiting[path]
	w.name, w.stamp, w.due = s.nameOf(path), stamp{size: -1}, now.Add(s.options.Settle)
}

// gone reports whether a file was still missing when its time was up.
func (s *syncer) gone(w *wait) bool { return w.missing() && !s.lookedAt.Before(w.due) }

// dueTimes returns when the first and the last of the waits still to run end.
func (s *syncer) dueTimes() (first, last time.Time) {
	for _, w := range s.waiting {
		if s.gone(w) {
			continue
		}
		if first.IsZero() || w.due.Before(first) {
			first = w.due
		}
		if w.due.After(last) {
			last = w.due
		}
	}
	return first, last
}
