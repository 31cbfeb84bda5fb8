package folder

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/notewire/notewire/note"
)

const (
	temporaryPrefix = ".notewire-"
	temporarySuffix = ".tmp"
	// draftsAtOnce bounds the files that are open together.
	draftsAtOnce = 64
	longestSave  = 250 * time.Millisecond
	// Flushes that run together share the file system's commit.
	parallelFlushes = 32
)

func isTemporary(base string) bool {
	return strings.HasPrefix(base, temporaryPrefix) && strings.HasSuffix(base, temporarySuffix)
}

func temporaryBeside(name string) string {
	return path.Join(path.Dir(name), temporaryPrefix+rand.Text()[:12]+temporarySuffix)
}

// draft is a file's next text, under a temporary name beside it.
type draft struct {
	name, temporary string
	file            *os.File
	stamp           stamp
	err             error
}

// draft writes a text, with the permissions of the file that it is to replace.
func (d *disk) draft(name, text string) (*draft, error) {
	in, base, err := d.parent(name)
	if err != nil {
		return nil, err
	}
	temporary := temporaryBeside(base)
	mode := fs.FileMode(0o666)
	old, err := in.root.Lstat(base)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if old != nil {
		mode = old.Mode().Perm()
	}
	file, err := in.root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	if old != nil {
		_ = file.Chmod(mode) // undoes the umask, where the drive has permissions at all
	}
	// Reading drops one byte order mark, so a text that starts with one needs two.
	if strings.HasPrefix(text, "\uFEFF") {
		text = "\uFEFF" + text
	}
	next := &draft{name: name, temporary: path.Join(path.Dir(name), temporary), file: file}
	if _, err := file.WriteString(text); err != nil {
		return nil, errors.Join(cause(err), file.Close(), in.root.Remove(temporary))
	}
	return next, nil
}

// finish puts drafts on the disk and closes them. One that fails gets an err.
func (d *disk) finish(drafts []*draft) {
	var group errgroup.Group
	group.SetLimit(parallelFlushes)
	for _, next := range drafts {
		group.Go(func() error {
			next.err = errors.Join(cause(next.file.Sync()), cause(next.file.Close()))
			return nil
		})
	}
	_ = group.Wait()
}

// create gives a draft its name, unless that is taken.
func (d *disk) create(next *draft) error {
	if err := d.prepare(next); err != nil {
		return err
	}
	return d.rename(next.temporary, next.name)
}

// replace gives a draft its name in one step. Where the system can swap files,
// the old one then has the draft's temporary name, and swapped is true.
func (d *disk) replace(next *draft) (swapped bool, err error) {
	if err := d.prepare(next); err != nil {
		return false, err
	}
	in, base, err := d.parent(next.name)
	if err != nil {
		return false, err
	}
	d.touched[path.Dir(next.name)] = true
	if err = in.exchange(path.Base(next.temporary), base); errors.Is(err, errors.ErrUnsupported) {
		return false, in.root.Rename(path.Base(next.temporary), base)
	}
	return err == nil, err
}

// prepare dates a draft just before now, so that a save in this very tick of the
// clock still alters its stamp.
func (d *disk) prepare(next *draft) error {
	in, base, err := d.parent(next.temporary)
	if err = errors.Join(next.err, err); err != nil {
		return err
	}
	_ = in.root.Chtimes(base, time.Time{}, time.Now().Add(-2*tick)) // else the file is merely read again
	found, err := in.stat(base)
	next.stamp = found.stamp
	return err
}

// stampOf returns the stamp of a placed draft, or none if it has been written since.
func (d *disk) stampOf(next *draft) stamp {
	found, err := d.stat(next.name)
	next.stamp.changed = found.changed
	if err != nil || found.stamp != next.stamp {
		return stamp{}
	}
	return found.stamp
}

// staysOpen reports whether a program keeps a file open for writing, for longer
// than a save takes.
func (d *disk) staysOpen(name string) bool {
	in, base, err := d.parent(name)
	for began := time.Now(); err == nil && in.hasWriter(base); time.Sleep(time.Millisecond) {
		if time.Since(began) > longestSave {
			return true
		}
	}
	return false
}

func (d *disk) remove(name string) error {
	in, base, err := d.parent(name)
	if err != nil {
		return err
	}
	return in.root.Remove(base)
}

// rename never replaces a file: a name that is taken is fs.ErrExist.
func (d *disk) rename(name, to string) error {
	in, base, err := d.parent(name)
	if err != nil {
		return err
	}
	target := in
	if path.Dir(to) != path.Dir(name) {
		if target, err = d.open(path.Dir(to)); err != nil {
			return err
		}
		defer target.close()
	}
	d.touched[path.Dir(name)], d.touched[path.Dir(to)] = true, true
	err = in.renameIfFree(base, target, path.Base(to))
	if !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if _, err := target.stat(path.Base(to)); err == nil {
		return fs.ErrExist
	}
	return d.top.root.Rename(name, to)
}

// move is a rename that may change only the letter case. A disk that ignores case
// finds the file itself under the new name, so the file first steps aside.
func (d *disk) move(name, to string) error {
	err := d.rename(name, to)
	if !errors.Is(err, fs.ErrExist) || note.Fold(name) != note.Fold(to) {
		return err
	}
	aside := temporaryBeside(name)
	if err := d.rename(name, aside); err != nil {
		return err
	}
	if err = d.rename(aside, to); err != nil {
		_ = d.rename(aside, name) // else the next scan puts it in the trash
	}
	return err
}

// flush makes all renames so far outlast a power cut.
func (d *disk) flush() error {
	var group errgroup.Group
	group.SetLimit(parallelFlushes)
	for name := range d.touched {
		group.Go(func() error {
			in, err := d.open(name)
			if err != nil {
				return nil //nolint:nilerr // The folder has gone, which the next scan finds.
			}
			defer in.close()
			return in.flush()
		})
	}
	clear(d.touched)
	return group.Wait()
}

func unwritable(err error) error {
	if err = cause(err); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.EINVAL) {
		err = fmt.Errorf("%w: this disk may not allow a character of the name", err)
	}
	return fmt.Errorf("it cannot be written here (%w); fix that, move the note on the hub, or leave it out with --exclude", err)
}
