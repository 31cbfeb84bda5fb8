package folder

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// stat does not follow a symbolic link.
func (d *dir) stat(base string) (status, error) {
	var raw unix.Statx_t
	err := uninterrupted(func() error {
		return unix.Statx(d.fd(), base, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &raw)
	})
	if err != nil {
		return status{}, &fs.PathError{Op: "stat", Path: base, Err: err}
	}
	nanos := func(t unix.StatxTimestamp) int64 { return t.Sec*1e9 + int64(t.Nsec) }
	found := stamp{int64(raw.Size), nanos(raw.Mtime), nanos(raw.Ctime), identity{inode: int64(raw.Ino)}}
	if raw.Mask&unix.STATX_BTIME != 0 {
		found.born = nanos(raw.Btime)
	}
	return status{found, kindOf(raw.Mode)}, nil
}

// hasWriter reports whether some program has a file open for writing: the system
// then refuses a lease on it. It tells only the file's owner.
func (d *dir) hasWriter(base string) bool {
	file, err := d.root.Open(base)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // which ends the lease
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}

const (
	renameExchange  = unix.RENAME_EXCHANGE
	renameNoReplace = unix.RENAME_NOREPLACE
)

var renameWithFlags = unix.Renameat2
