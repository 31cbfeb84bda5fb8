//go:build !linux && !darwin

package folder

import (
	"errors"
	"io/fs"
)

// stat does not follow a symbolic link.
func (d *dir) stat(base string) (status, error) {
	info, err := d.root.Lstat(base)
	if err != nil {
		return status{}, err
	}
	modified := info.ModTime().UnixNano()
	found := status{stamp{size: info.Size(), modified: modified, changed: modified}, fs.ModeIrregular}
	switch {
	case info.IsDir():
		found.kind = fs.ModeDir
	// Windows calls the files of cloud drives irregular.
	case info.Mode().Type()&^fs.ModeIrregular == 0:
		found.kind = 0
	}
	return found, nil
}

func (*dir) exchange(string, string) error { return errors.ErrUnsupported }

func (*dir) hasWriter(string) bool { return false }

func (*dir) renameIfFree(string, *dir, string) error { return errors.ErrUnsupported }

// flush does nothing, as Windows cannot sync a folder.
func (*dir) flush() error { return nil }
