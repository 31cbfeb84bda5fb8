// Package datadir is the layout of a hub's data folder, which a server holds
// and through which local commands find that server.
package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// Dir is the path of a data folder.
type Dir string

// ErrNotRunning means that no server holds the folder.
var ErrNotRunning = errors.New("no hub is running")

// Database returns the path of the SQLite file.
func (d Dir) Database() string { return d.file("notewire.db") }

// KeyFile returns the path of the first API key.
func (d Dir) KeyFile() string { return d.file("admin.key") }

func (d Dir) file(name string) string { return filepath.Join(string(d), name) }

// Hold creates the folder and keeps other servers out of it until release.
func (d Dir) Hold() (release func() error, err error) {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return nil, fmt.Errorf("cannot create the data folder (%w); choose another with --data", err)
	}
	lock := flock.New(d.file("hub.lock"))
	held, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock the data folder (%w); check its permissions, or choose another with --data", err)
	}
	if !held {
		return nil, fmt.Errorf("another hub is already running on the data folder %s; stop it, or choose another --data", d)
	}
	return lock.Unlock, nil
}

// WriteKey stores the first API key, for its owner's eyes only.
func (d Dir) WriteKey(key string) error {
	return atomic.WriteFile(d.KeyFile(), strings.NewReader(key+"\n"))
}

// Announce tells local commands where the server listens, until withdraw. The
// announcement has a lock of its own, so that a command that looks at it never
// keeps a server from starting.
func (d Dir) Announce(url string) (withdraw func() error, err error) {
	if err := atomic.WriteFile(d.file("hub.url"), strings.NewReader(url+"\n")); err != nil {
		return nil, err
	}
	lock := flock.New(d.file("hub.url.lock"))
	return lock.Unlock, lock.Lock()
}

// URL returns where the folder's server listens. An address that a killed
// server left behind is ErrNotRunning, so that the key never goes to whoever
// has the port now.
func (d Dir) URL() (string, error) {
	lock := flock.New(d.file("hub.url.lock"), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	if free || errors.Is(err, fs.ErrNotExist) {
		return "", errors.Join(fmt.Errorf("%w on the data folder %s", ErrNotRunning, d), lock.Unlock())
	}
	if err != nil {
		return "", err
	}
	return readLine(d.file("hub.url"))
}

// Key returns the first API key.
func (d Dir) Key() (string, error) { return readLine(d.KeyFile()) }

func readLine(path string) (string, error) {
	data, err := os.ReadFile(path)
	return strings.TrimSpace(string(data)), err
}
