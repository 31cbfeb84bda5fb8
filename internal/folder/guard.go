package folder

import (
	"fmt"
	"time"
)

const (
	// More deletions than this are too many if they are over a quarter of the notes.
	massDeletion = 10
	// Deletions that trickle in while watching add up for this long.
	deletionMemory = time.Minute
)

// MassDeleteError stops a sync that would delete too much.
type MassDeleteError struct {
	// Missing files would have their notes hidden, and files whose notes were Removed
	// would go to the trash.
	Missing, Removed int
	// Earlier deletions, just before, are done. Total includes them.
	Earlier, Total int
}

func (e *MassDeleteError) Error() string {
	what := fmt.Sprintf("%d are missing from the folder and %d from the hub", e.Missing, e.Removed)
	if e.Removed == 0 {
		what = fmt.Sprintf("%d are missing from the folder", e.Missing)
	} else if e.Missing == 0 {
		what = fmt.Sprintf("%d are missing from the hub", e.Removed)
	}
	if e.Earlier > 0 {
		what += fmt.Sprintf(", after %d that were just deleted", e.Earlier)
	}
	return fmt.Sprintf("sync stopped before a mass deletion: of %d notes, %s; if a disk is offline, bring it back, "+
		"else run notewire sync with --allow-mass-delete to delete them or with --restore to get them back", e.Total, what)
}

// guard says whether a plan may be carried out.
func (s *syncer) guard(p *plan) (proceed bool, err error) {
	for len(s.deletions) > 0 && time.Since(s.deletions[0]) > deletionMemory {
		s.deletions = s.deletions[1:]
	}
	stop := &MassDeleteError{Missing: len(p.steps[hide]) + p.missing, Removed: len(p.steps[trash]), Earlier: s.Deleted + len(s.deletions)}
	// A folder with nothing at all in it is what an unmounted disk leaves behind.
	vacant := s.lastScan.empty && stop.Missing > 1
	if count := stop.Missing + stop.Removed; count > 0 && !s.options.AllowMassDelete && (vacant || count+stop.Earlier > massDeletion) {
		stop.Total = s.countSynced() + stop.Earlier
		if vacant || 4*(count+stop.Earlier) > stop.Total {
			if p.missing > 0 {
				return false, nil // they may yet come back
			}
			s.Deleted = stop.Earlier
			return false, stop
		}
	}
	s.Deleted = 0
	return true, nil
}

func (s *syncer) countSynced() (count int) {
	for _, r := range s.records {
		if r.base != absent && (r.file != absent || r.hub != absent) {
			count++
		}
	}
	return count
}
