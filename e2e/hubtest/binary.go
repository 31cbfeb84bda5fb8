// Package hubtest runs the real notewire binary for black-box tests. Each test
// starts hubs of its own, so all of them can run in parallel. Only the methods
// that take no testing.TB may be called from other goroutines.
package hubtest

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Patience is how long a test waits for something that should come at once. It
// is long, so that only a fault uses it up, and never a busy machine.
const Patience = 45 * time.Second

var buildDir string

// Main is the TestMain of a package that uses this one.
func Main(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "notewire-e2e"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(buildDir) }()
	m.Run()
}

// Binary returns the path of the program. It is built once, and with the race
// detector if the tests were.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

var build = sync.OnceValues(func() (string, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	root := filepath.Dir(strings.TrimSpace(string(module)))
	if err := dependOn(root); err != nil {
		return "", err
	}
	path := filepath.Join(buildDir, "notewire")
	args := []string{"build", "-buildvcs=false", "-o", path}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if output, err := exec.Command("go", append(args, root)...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("build the program: %w\n%s", err, output)
	}
	return path, nil
})

// dependOn reads the source folders, so that go test reuses no result from
// before a change to the program.
func dependOn(root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && (entry.Name() == "node_modules" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		return err
	})
}

// Eventually waits until a condition holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
