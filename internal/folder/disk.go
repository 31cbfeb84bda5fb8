package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/notewire/notewire/note"
)

var (
	errNotAFolder = errors.New("a part of the path is a file or a symbolic link, not a folder")
	errNotAFile   = errors.New("it is a folder or a symbolic link, not a file")
	errChanging   = errors.New("the file kept changing; try again when it is saved")
)

// maxFileBytes keeps a stray huge file out of memory. The hub has its own limit.
var maxFileBytes = note.DefaultLimits().MaxRequestBytes

// dir is an open folder. Its methods take names without a slash.
type dir struct {
	root *os.Root
	file *os.File
}

func newDir(root *os.Root, err error) (*dir, error) {
	if err != nil {
		return nil, err
	}
	file, err := root.Open(".")
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return &dir{root, file}, nil
}

func (d *dir) close() { _, _ = d.file.Close(), d.root.Close() }

// enter opens a subfolder. os.Root alone would follow a link that stays inside it.
func (d *dir) enter(base string) (*dir, error) {
	named, err := d.root.Lstat(base)
	if err != nil {
		return nil, err
	}
	if !named.IsDir() {
		return nil, errNotAFolder
	}
	sub, err := newDir(d.root.OpenRoot(base))
	if err != nil {
		return nil, err
	}
	if opened, err := sub.file.Stat(); err != nil || !os.SameFile(named, opened) {
		sub.close()
		return nil, errNotAFolder
	}
	return sub, nil
}

func (d *dir) list() ([]string, error) {
	if _, err := d.file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	return d.file.Readdirnames(-1)
}

// disk is the folder that is synced. It is open for one pass only, so that a
// folder that was removed or unmounted is noticed.
type disk struct {
	top *dir
	// Work goes through paths in order, so one open subfolder saves most opens.
	recent     *dir
	recentName string

	spellings map[string]string              // of folders, by path
	names     map[string]map[string][]string // see namesIn
	touched   map[string]bool                // folders that are yet to be flushed
}

func openDisk(folder string) (*disk, error) {
	top, err := newDir(os.OpenRoot(folder))
	if err != nil {
		return nil, cannotOpen(folder, err)
	}
	return &disk{top: top, spellings: map[string]string{}, names: map[string]map[string][]string{}, touched: map[string]bool{}}, nil
}

// Check says why a folder cannot be opened, if it cannot.
func Check(folder string) error {
	d, err := openDisk(folder)
	if err == nil {
		d.close()
	}
	return err
}

func cannotOpen(folder string, err error) error {
	return fmt.Errorf("the folder %s cannot be opened (%w), so nothing was changed; check its name, its permissions and that its disk is there",
		folder, cause(err))
}

func (d *disk) close() {
	d.forgetRecent()
	d.top.close()
}

func (d *disk) forgetRecent() {
	if d.recent != nil {
		d.recent.close()
		d.recent = nil
	}
}

// open opens a folder by name, "." for the top. The caller closes it.
func (d *disk) open(name string) (*dir, error) {
	if name == "." {
		return newDir(d.top.root.OpenRoot("."))
	}
	parent := d.top
	for base := range strings.SplitSeq(name, "/") {
		sub, err := parent.enter(base)
		if parent != d.top {
			parent.close()
		}
		if err != nil {
			return nil, err
		}
		parent = sub
	}
	return parent, nil
}

// parent returns the folder that holds a name. It is open until the next call.
func (d *disk) parent(name string) (in *dir, base string, err error) {
	folder, base := path.Dir(name), path.Base(name)
	if folder == "." {
		return d.top, base, nil
	}
	if d.recent == nil || d.recentName != folder {
		d.forgetRecent()
		d.recent, err = d.open(folder)
		d.recentName = folder
	}
	return d.recent, base, err
}

func (d *disk) stat(name string) (status, error) {
	in, base, err := d.parent(name)
	if err != nil {
		return status{}, err
	}
	return in.stat(base)
}

func (d *disk) has(name string) bool {
	_, err := d.stat(name)
	return err == nil
}

// read returns a file's text, and the stamp that it had all the while.
func (d *disk) read(name string) (string, stamp, error) {
	in, base, err := d.parent(name)
	if err != nil {
		return "", stamp{}, unreadable(err)
	}
	before, err := in.stat(base)
	switch {
	case err != nil:
		return "", stamp{}, unreadable(err)
	case before.kind != 0:
		return "", stamp{}, errNotAFile
	case before.size > int64(maxFileBytes):
		return "", stamp{}, note.Errorf(note.LimitExceeded, "the file has %d bytes, over the limit of %d; split it, or leave it out with --exclude",
			before.size, maxFileBytes)
	}
	file, err := in.root.Open(base)
	if err != nil {
		return "", stamp{}, unreadable(err)
	}
	defer func() { _ = file.Close() }()
	data := bytes.NewBuffer(make([]byte, 0, before.size+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, before.size+1)); err != nil {
		return "", stamp{}, unreadable(err)
	}
	if after, err := in.stat(base); err != nil || after != before {
		return "", stamp{}, errChanging
	}
	text, err := note.DecodeText(base, data.Bytes())
	return text, before.stamp, err
}

// checkReadable refuses a text whose file read would refuse, and so take for an edit.
func checkReadable(text string) error {
	switch {
	case len(text) > maxFileBytes:
		return note.Errorf(note.LimitExceeded, "not written, as the note has %d bytes, over the limit of %d; split it, or leave it out with --exclude", len(text), maxFileBytes)
	case strings.Contains(text, "\x00"):
		return note.Errorf(note.BadInput, "not written, as the note has a NUL character, which no text file has; remove that, or leave it out with --exclude")
	}
	return nil
}

func unreadable(err error) error {
	return fmt.Errorf("it cannot be read (%w); fix that, or leave it out with --exclude", cause(err))
}

// overtaken reports whether an error only means that someone else has just
// changed the file.
func overtaken(err error) bool { return errors.Is(err, errChanging) || errors.Is(err, fs.ErrNotExist) }
