package markdown

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/notewire/notewire/note"
)

// Name returns the Stem of the notes that a link may lead to, folded.
func (l Link) Name() string { return note.Fold(note.Stem(l.Target)) }

// Resolver finds the notes that links lead to, as Obsidian does. It remembers
// what it has looked up, so that thousands of notes with one name stay cheap.
type Resolver struct {
	named  func(name string) iter.Seq[*note.Entry]
	loaded map[string]bool
	// ending lists, in order of key, the notes whose key ends in some whole parts.
	ending  map[string][]candidate
	exact   map[string]*note.Entry
	nearest map[[2]string]*note.Entry
}

type candidate struct {
	key   string
	entry *note.Entry
}

// NewResolver resolves among the notes that named yields for a Link's Name.
func NewResolver(named func(name string) iter.Seq[*note.Entry]) *Resolver {
	return &Resolver{
		named: named, loaded: map[string]bool{}, ending: map[string][]candidate{},
		exact: map[string]*note.Entry{}, nearest: map[[2]string]*note.Entry{},
	}
}

// key is a path as links compare it: folded, and without .md.
func key(p string) string { return strings.TrimSuffix(note.Fold(p), ".md") }

// Resolve returns the note that a link in the note at from leads to, or nil.
func (r *Resolver) Resolve(from string, link Link) *note.Entry {
	r.load(link.Name())
	target := key(link.Target)
	if _, name := path.Split(target); name == "" || name == "." || name == ".." {
		return nil
	}
	folder, _ := path.Split(note.Fold(from))
	beside := r.exact[path.Join(folder, target)]
	switch {
	case strings.HasPrefix(target, "/"):
		return r.exact[path.Clean(target)[1:]]
	case strings.HasPrefix(target, "./") || strings.HasPrefix(target, "../"):
		return beside
	case link.Relative && beside != nil:
		return beside
	case r.exact[target] != nil || beside != nil:
		return cmp.Or(r.exact[target], beside)
	}
	return cmp.Or(r.shortest(folder, target), r.shortest("", target))
}

func (r *Resolver) load(name string) {
	if r.loaded[name] {
		return
	}
	r.loaded[name] = true
	var found []candidate
	for entry := range r.named(name) {
		found = append(found, candidate{key(entry.Path), entry})
	}
	slices.SortFunc(found, func(a, b candidate) int {
		return cmp.Or(strings.Compare(a.key, b.key), strings.Compare(a.entry.Path, b.entry.Path))
	})
	for _, c := range found {
		r.exact[c.key] = c.entry
		for rest, more := c.key, true; more; _, rest, more = strings.Cut(rest, "/") {
			r.ending[rest] = append(r.ending[rest], c)
		}
	}
}

// shortest returns, of the notes under a folder whose key ends in target, the one
// with the shortest path.
func (r *Resolver) shortest(folder, target string) *note.Entry {
	best, known := r.nearest[[2]string{folder, target}]
	if known {
		return best
	}
	candidates := r.ending[target]
	first, _ := slices.BinarySearchFunc(candidates, folder, func(c candidate, folder string) int { return strings.Compare(c.key, folder) })
	for _, c := range candidates[first:] {
		if !strings.HasPrefix(c.key, folder) {
			break
		}
		if best == nil || len(c.entry.Path) < len(best.Path) {
			best = c.entry
		}
	}
	r.nearest[[2]string{folder, target}] = best
	return best
}
