package folder

import (
	"io/fs"
	"time"
)

// stamp is what the file system says of a file without reading it. While it
// stays the same, so does the content. Times are Unix nanoseconds.
type stamp struct {
	size, modified, changed int64
	identity
}

// identity follows a file across renames. Inode numbers are reused at once, so
// it counts only where the file system also keeps a time of birth.
type identity struct{ inode, born int64 }

// status is a stamp and the kind of thing that has it.
type status struct {
	stamp
	kind fs.FileMode // 0 for a regular file
}

// tick is the longest that a file system's clock stands still, if it has
// fractions of a second at all. coarseTick is FAT's.
const (
	tick       = 20 * time.Millisecond
	coarseTick = 2 * time.Second
)

// age is how long the file has been left alone.
func (s stamp) age(now time.Time) time.Duration { return time.Duration(now.UnixNano() - s.changed) }

// dependable reports whether any write from now on would alter the stamp.
func (s stamp) dependable(now time.Time) bool {
	resolution := tick
	if s.modified%int64(10*time.Millisecond) == 0 && s.changed%int64(10*time.Millisecond) == 0 {
		resolution = coarseTick
	}
	return time.Duration(now.UnixNano()-min(s.modified, s.changed)) > resolution
}
