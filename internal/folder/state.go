package folder

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	bolt "go.etcd.io/bbolt"
)

var (
	recordsBucket  = []byte("records")
	positionBucket = []byte("position")
	intentsKey     = []byte("intents")
)

// position is where sync stands in the feed, and with which view of it.
type position struct {
	Prefix string
	// View names the credential and the filter.
	View   string
	Cursor string
	// InSnapshot means that records may be stale.
	InSnapshot bool
	// Deleted counts the deletions just before a mass deletion was stopped, so
	// that starting again does not let the rest through.
	Deleted int
}

// state is the records and the position of one folder with one hub. Changes are
// made in memory, and saved together.
type state struct {
	position
	records map[string]*record
	intents []intent

	db             *bolt.DB
	saved          position
	unsaved        map[string]bool
	unsavedIntents bool
}

func (s *state) setIntents(intents []intent) { s.intents, s.unsavedIntents = intents, true }

// shortHash makes a file name of any values.
func shortHash(values ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", values))
	return fmt.Sprintf("%x", sum[:12])
}

// lockFolder keeps a second sync out of a folder. It returns the place for that
// folder's state.
func lockFolder(stateDir, folder string) (place string, lock *flock.Flock, err error) {
	real, err := realPath(folder)
	if err != nil {
		return "", nil, cannotOpen(folder, err)
	}
	place = filepath.Join(stateDir, shortHash(real))
	if err := os.MkdirAll(place, 0o700); err != nil {
		return "", nil, fmt.Errorf("make a place for the state of sync: %w", err)
	}
	lock = flock.New(filepath.Join(place, "lock"))
	held, err := lock.TryLock()
	if err == nil && !held {
		err = fmt.Errorf("another sync, or a hub with --vault, is already running on %s; stop it first", folder)
	}
	return place, lock, err
}

// realPath gives every way to name a folder one spelling, even if it is missing.
func realPath(folder string) (string, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	if _, err := os.Lstat(folder); err == nil {
		return filepath.EvalSymlinks(folder)
	}
	parent, err := filepath.EvalSymlinks(filepath.Dir(folder))
	return filepath.Join(parent, filepath.Base(folder)), err
}

// openState loads the records of the selection. The others stay in the file, for
// the day that they are selected again. Those of another prefix mean nothing.
func openState(file string, sel *selection) (*state, error) {
	s := &state{unsaved: map[string]bool{}, records: map[string]*record{}}
	var err error
	if s.db, err = bolt.Open(file, 0o600, nil); err == nil {
		if err = s.db.View(func(tx *bolt.Tx) error { return s.load(tx, sel) }); err != nil {
			err = errors.Join(err, s.db.Close())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the state of sync in %s cannot be read (%w); remove that file, which makes the next sync compare everything and delete nothing", file, err)
	}
	return s, nil
}

func (s *state) load(tx *bolt.Tx, sel *selection) error {
	s.Prefix = sel.prefix
	records, positions := tx.Bucket(recordsBucket), tx.Bucket(positionBucket)
	if records == nil || positions == nil {
		return nil
	}
	if err := json.Unmarshal(positions.Get(positionBucket), &s.saved); err != nil || s.saved.Prefix != sel.prefix {
		return err
	}
	s.position = s.saved
	if encoded := positions.Get(intentsKey); encoded != nil {
		if err := json.Unmarshal(encoded, &s.intents); err != nil {
			return err
		}
	}
	block := make([]record, records.Stats().KeyN)
	s.records = make(map[string]*record, len(block))
	return records.ForEach(func(key, value []byte) error {
		path, r := string(key), &block[len(s.records)]
		if sel.has(path) {
			s.records[path] = r
			return r.decode(value)
		}
		return nil
	})
}

func (s *state) save() error {
	if len(s.unsaved) == 0 && !s.unsavedIntents && s.position == s.saved {
		return nil
	}
	if err := s.db.Update(s.store); err != nil {
		return fmt.Errorf("save the state of sync in %s: %w", s.db.Path(), err)
	}
	s.saved, s.unsaved, s.unsavedIntents = s.position, map[string]bool{}, false
	return nil
}

func (s *state) store(tx *bolt.Tx) error {
	if s.Prefix != s.saved.Prefix && tx.Bucket(recordsBucket) != nil {
		if err := tx.DeleteBucket(recordsBucket); err != nil {
			return err
		}
	}
	records, err := tx.CreateBucketIfNotExists(recordsBucket)
	if err != nil {
		return err
	}
	// A large transaction takes linear time only if its keys come in order.
	for _, path := range slices.Sorted(maps.Keys(s.unsaved)) {
		if r := s.records[path]; r == nil {
			err = records.Delete([]byte(path))
		} else {
			err = records.Put([]byte(path), r.encode())
		}
		if err != nil {
			return err
		}
	}
	positions, err := tx.CreateBucketIfNotExists(positionBucket)
	if err != nil {
		return err
	}
	return errors.Join(putJSON(positions, positionBucket, s.position), putJSON(positions, intentsKey, s.intents))
}

func putJSON(bucket *bolt.Bucket, key []byte, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return bucket.Put(key, encoded)
}
