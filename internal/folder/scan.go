package folder

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/notewire/notewire/note"
)

// file is a markdown file that a scan found.
type file struct {
	path, name string
	stamp      stamp
}

// listing is what a scan found, without reading any file.
type listing struct {
	files      [][]file // by folder
	links      []string // paths of symbolic links and devices
	unreadable map[string]error
	leftovers  []string // names of temporary files that a kill left behind
	otherFiles int
	entries    int // of every kind, hidden ones too
}

type scanner struct {
	selection *selection
	entering  func(name string)
	workers   chan struct{}
	group     sync.WaitGroup

	mutex sync.Mutex
	listing
}

// scan lists a folder, "." for the top, with all that is below it. It calls
// entering, one at a time, before it lists each folder.
func (d *disk) scan(name string, sel *selection, entering func(name string)) *listing {
	s := &scanner{selection: sel, entering: entering, workers: make(chan struct{}, runtime.GOMAXPROCS(0))}
	s.unreadable = map[string]error{}
	s.walk(name, func() (*dir, error) { return d.open(name) })
	s.group.Wait()
	return &s.listing
}

func (s *scanner) locked(update func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	update()
}

func (s *scanner) failed(name string, err error) {
	if !errors.Is(err, fs.ErrNotExist) || name == "." {
		s.locked(func() { s.unreadable[pathOf(name)] = unreadable(err) })
	}
}

// walk opens a folder, and lists it on another goroutine if one is free.
func (s *scanner) walk(name string, open func() (*dir, error)) {
	in, err := open()
	if err != nil {
		s.failed(name, err)
		return
	}
	select {
	case s.workers <- struct{}{}:
		s.group.Go(func() {
			s.list(in, name)
			<-s.workers
		})
	default:
		s.list(in, name)
	}
}

func (s *scanner) list(in *dir, folder string) {
	defer in.close()
	s.locked(func() {
		if s.entering != nil {
			s.entering(folder)
		}
	})
	bases, err := in.list()
	if err != nil {
		s.failed(folder, err)
		return
	}
	prefix := strings.TrimPrefix(folder+"/", "./")
	files, others := make([]file, 0, len(bases)), 0
	for _, base := range bases {
		name := prefix + base
		if base[0] == '.' {
			if isTemporary(base) {
				s.locked(func() { s.leftovers = append(s.leftovers, name) })
			}
			continue
		}
		switch found, err := in.stat(base); {
		case err != nil:
			s.failed(name, err)
		case found.kind == fs.ModeDir:
			if s.selection.enters(pathOf(name)) {
				s.walk(name, func() (*dir, error) { return in.enter(base) })
			}
		case found.kind != 0:
			others++
			s.locked(func() { s.links = append(s.links, pathOf(name)) })
		case !note.IsMarkdown(base):
			others++
		default:
			if notePath := pathOf(name); s.selection.has(notePath) {
				files = append(files, file{notePath, name, found.stamp})
			}
		}
	}
	s.locked(func() {
		s.files = append(s.files, files)
		s.otherFiles += others
		s.entries += len(bases)
	})
}

func pathOf(name string) string { return norm.NFC.String(name) }

// sorted returns the files by path. Of two spellings of one path, NFC is first.
func (l *listing) sorted() []file {
	files := slices.Concat(l.files...)
	slices.SortFunc(files, func(a, b file) int {
		return cmp.Or(strings.Compare(a.path, b.path), cmp.Compare(len(a.name), len(b.name)), strings.Compare(a.name, b.name))
	})
	return files
}

func sameNameError(name, other string) error {
	return fmt.Errorf("%+q and %+q are one name in two Unicode forms, so they collide; rename one of them", name, other)
}

// within reports whether a path is one of the set, or below one. "." holds all.
func within[V any](set map[string]V, p string) bool {
	for len(set) > 0 {
		if _, ok := set[p]; ok {
			return true
		}
		if p == path.Dir(p) {
			break
		}
		p = path.Dir(p)
	}
	return false
}
