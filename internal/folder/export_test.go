package folder

import "testing"

// ForbidReads makes every read of a file's content fail, for a test that is not parallel.
func ForbidReads(t *testing.T) {
	limit := maxFileBytes
	maxFileBytes = -1
	t.Cleanup(func() { maxFileBytes = limit })
}
