package folder

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

const (
	defaultSettle = 100 * time.Millisecond
	defaultGrace  = 1500 * time.Millisecond
	// maxPasses ends a run on a folder that never comes to rest.
	maxPasses = 50
)

// Options says what to sync, and how.
type Options struct {
	Folder string
	// StateDir holds the state of every folder that is synced.
	StateDir string
	Scope
	// Kb makes the folder a read-only mirror of that remote knowledge base.
	Kb string
	// Create makes the folder if it is missing and has never had a synced note.
	Create bool
	// DryRun reports what would be done, and changes nothing.
	DryRun bool
	// AllowMassDelete lets any number of deletions through.
	AllowMassDelete bool
	// Restore copies back what is missing on one side, and deletes nothing.
	Restore bool
	// Settle is how long a file must be left alone before it is read. Grace is the
	// same for a file that is empty or missing. Both have defaults.
	Settle, Grace time.Duration
	// Report is told of each event, from one goroutine.
	Report func(Event)
}

// Sync makes a folder and a hub equal, once. A path that cannot be synced is a
// Failed event, not an error.
func Sync(ctx context.Context, hub Hub, options Options) (Summary, error) {
	s, err := open(ctx, hub, options)
	if err != nil {
		return Summary{}, err
	}
	defer s.close()
	err = s.converge(ctx)
	return s.summary(), err
}

// syncer is one folder's sync with one hub.
type syncer struct {
	*state
	*tally
	options   Options
	hub       Hub
	viewer    client.Viewer
	selection *selection
	lock      *flock.Flock
	disk      *disk // during a pass

	// What the next pass must do.
	rescan  bool            // look at the whole folder
	changed map[string]bool // names to look at
	dirty   map[string]bool // paths to compare
	again   bool            // come at once

	waiting  map[string]*wait  // files that have not settled, by path
	blocked  map[string]bool   // paths whose files cannot be judged
	aliases  map[string]string // paths by name, where they differ in letter case
	outraced map[string]bool   // paths of which the hub knows more than its feed has told
	told     map[string]string // the last failure of each path

	lookedAt     time.Time
	scans        uint32
	lastScan     scanFacts
	deletions    []time.Time // recent ones, oldest first
	fetchSize    int
	caughtUpFrom string            // the cursor at which this pass began
	entering     func(name string) // told of each folder that is scanned
}

func open(ctx context.Context, hub Hub, options Options) (*syncer, error) {
	options.Settle, options.Grace = cmp.Or(options.Settle, defaultSettle), cmp.Or(options.Grace, defaultGrace)
	s := &syncer{
		tally: newTally(options.Report), options: options, hub: hub, rescan: true, fetchSize: firstFetchSize,
		changed: map[string]bool{}, dirty: map[string]bool{}, waiting: map[string]*wait{}, blocked: map[string]bool{},
		aliases: map[string]string{}, outraced: map[string]bool{}, told: map[string]string{},
	}
	var err error
	if s.selection, err = options.compile(); err != nil {
		return nil, err
	}
	if s.viewer, err = hub.Viewer(ctx); err != nil {
		return nil, err
	}
	place, lock, err := lockFolder(options.StateDir, options.Folder)
	if err != nil {
		return nil, err
	}
	s.lock = lock
	if s.state, err = openState(filepath.Join(place, shortHash(s.viewer.HubID, note.Fold(options.Kb))+".db"), s.selection); err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	for path, r := range s.records {
		if r.name != "" {
			s.setName(path, r, r.name)
		}
	}
	if err := s.resume(); err != nil {
		s.close()
		return nil, err
	}
	if options.Restore {
		for path, r := range s.records {
			if !r.has(rescoped) {
				s.edit(path).marks |= rescoped
			}
		}
	}
	return s, nil
}

func (s *syncer) close() { _, _ = s.db.Close(), s.lock.Unlock() }

// converge makes passes until nothing is left to do or to wait for.
func (s *syncer) converge(ctx context.Context) error {
	for range maxPasses {
		if err := s.pass(ctx); err != nil {
			return err
		}
		if !s.again && len(s.waiting) == 0 {
			return nil
		}
		if !s.again {
			_, last := s.dueTimes()
			if err := client.Sleep(ctx, time.Until(last)); err != nil {
				return err
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(s.dirty)) {
		s.failOnce(path, errChanging)
	}
	return nil
}

// pass learns what changed on both sides, and acts on it.
func (s *syncer) pass(ctx context.Context) (err error) {
	s.again = false
	if err := s.catchUp(ctx); err != nil {
		return err
	}
	s.disk, err = openDisk(s.options.Folder)
	if errors.Is(err, fs.ErrNotExist) && s.options.Create && s.countSynced() == 0 {
		if s.options.DryRun {
			s.preview(s.plan())
			return nil
		}
		if err = os.Mkdir(s.options.Folder, 0o777); err == nil {
			s.disk, err = openDisk(s.options.Folder)
		}
	}
	if err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, s.checkpoint())
		s.disk.close()
		s.disk = nil
	}()

	scans := s.scans
	if err := s.look(); err != nil {
		return err
	}
	p := s.plan()
	if len(p.steps[hide]) > 0 && s.scans == scans {
		// Only a whole scan can tell that a file is nowhere.
		s.rescan, s.again = true, true
		return nil
	}
	if s.options.DryRun {
		if first, _ := s.dueTimes(); !first.IsZero() {
			return nil
		}
		clear(s.waiting)
		s.preview(p)
		_, err := s.guard(p)
		return err
	}
	if proceed, err := s.guard(p); !proceed {
		return err
	}
	return s.carryOut(ctx, p)
}

// checkpoint saves the state, after the files that it speaks of.
func (s *syncer) checkpoint() error {
	if s.options.DryRun {
		return nil
	}
	if s.disk != nil {
		if err := s.disk.flush(); err != nil {
			return err
		}
	}
	return s.save()
}

// edit returns a path's record, which is then saved and compared again.
func (s *syncer) edit(path string) *record {
	r := s.records[path]
	if r == nil {
		r = &record{}
		s.records[path] = r
	}
	s.unsaved[path], s.dirty[path] = true, true
	return r
}

// failOnce reports a failure unless it is the same as the path's last.
func (s *syncer) failOnce(path string, err error) {
	s.done(path)
	if s.told[path] != err.Error() {
		s.told[path] = err.Error()
		s.fail(path, err)
	}
}

func (s *syncer) summary() Summary {
	for _, r := range s.records {
		if r.has(readOnly) {
			s.ReadOnly++
		}
	}
	return s.Summary
}
