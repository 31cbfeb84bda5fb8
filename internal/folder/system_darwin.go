package folder

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// stat does not follow a symbolic link.
func (d *dir) stat(base string) (status, error) {
	var raw unix.Stat_t
	err := uninterrupted(func() error { return unix.Fstatat(d.fd(), base, &raw, unix.AT_SYMLINK_NOFOLLOW) })
	if err != nil {
		return status{}, &fs.PathError{Op: "stat", Path: base, Err: err}
	}
	found := stamp{raw.Size, raw.Mtim.Nano(), raw.Ctim.Nano(), identity{int64(raw.Ino), raw.Btim.Nano()}}
	return status{found, kindOf(raw.Mode)}, nil
}

// hasWriter cannot tell on macOS.
func (*dir) hasWriter(string) bool { return false }

const (
	renameExchange  = unix.RENAME_SWAP
	renameNoReplace = unix.RENAME_EXCL
)

var renameWithFlags = unix.RenameatxNp
