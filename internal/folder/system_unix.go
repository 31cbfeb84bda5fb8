//go:build linux || darwin

package folder

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

func (d *dir) fd() int { return int(d.file.Fd()) }

// exchange swaps two files in one step.
func (d *dir) exchange(a, b string) error {
	return unsupported(uninterrupted(func() error { return renameWithFlags(d.fd(), a, d.fd(), b, renameExchange) }))
}

// renameIfFree renames a file unless the new name is taken, in one step.
func (d *dir) renameIfFree(base string, to *dir, toBase string) error {
	return unsupported(uninterrupted(func() error { return renameWithFlags(d.fd(), base, to.fd(), toBase, renameNoReplace) }))
}

// flush makes the folder's list of names outlast a power cut.
func (d *dir) flush() error {
	if err := unsupported(d.file.Sync()); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// unsupported translates how network and FAT drives decline a call.
func unsupported(err error) error {
	if errors.Is(err, unix.EINVAL) {
		return errors.ErrUnsupported
	}
	return err
}

func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func kindOf(mode uint16) fs.FileMode {
	switch mode & unix.S_IFMT {
	case unix.S_IFREG:
		return 0
	case unix.S_IFDIR:
		return fs.ModeDir
	}
	return fs.ModeIrregular
}
