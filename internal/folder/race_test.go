package folder

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// The last look at a file and its replacement are two steps, and a save can come between.
func TestASaveJustBeforeTheSwapIsKept(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("this system cannot swap two files")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	top := t.TempDir()
	d, err := openDisk(top)
	must(err)
	defer d.close()
	s := &syncer{disk: d, tally: newTally(func(Event) {}), changed: map[string]bool{}}
	next, err := d.draft("a.md", "the hub's")
	must(err)
	d.finish([]*draft{next})

	must(os.WriteFile(filepath.Join(top, "a.md"), []byte("just saved"), 0o600))
	must(s.overwrite(arrival{path: "a.md", draft: next}, &record{file: digestOf("as last seen")}))

	for pattern, want := range map[string]string{"a.md": "the hub's", "a (conflict *).md": "just saved"} {
		if names, _ := filepath.Glob(filepath.Join(top, pattern)); len(names) != 1 || !s.holds(filepath.Base(names[0]), digestOf(want)) {
			t.Errorf("%s is %q, want one file that says %q", pattern, names, want)
		}
	}
}
