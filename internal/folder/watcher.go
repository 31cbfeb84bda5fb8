package folder

import (
	"errors"
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// watcher gathers the names that the system says have changed.
type watcher struct {
	top     string
	stirred chan struct{}
	// failure is why some folder is not watched.
	failure error

	notifier *fsnotify.Watcher
	reading  sync.WaitGroup

	mutex   sync.Mutex
	folders map[string]bool
	names   map[string]bool
	lost    bool // events were dropped, or a watched folder went
}

func newWatcher(folder string) *watcher {
	w := &watcher{stirred: make(chan struct{}, 1), names: map[string]bool{}}
	if w.top, w.failure = realPath(folder); w.failure == nil {
		w.start()
	}
	return w
}

func (w *watcher) start() {
	w.folders = map[string]bool{}
	notifier, err := fsnotify.NewWatcher()
	if w.notifier, w.failure = notifier, err; err != nil {
		return
	}
	w.reading.Go(func() {
		for event := range notifier.Events {
			w.note(event)
		}
	})
	w.reading.Go(func() {
		for range notifier.Errors {
			w.stir(func() { w.lost = true })
		}
	})
}

func (w *watcher) close() {
	if w.notifier != nil {
		_ = w.notifier.Close()
		w.reading.Wait()
	}
}

// add watches one folder. Called before the folder is listed, it misses nothing.
func (w *watcher) add(name string) {
	w.mutex.Lock()
	known := w.folders[name]
	if w.notifier != nil {
		w.folders[name] = true
	}
	w.mutex.Unlock()
	if known || w.notifier == nil {
		return
	}
	if err := w.notifier.Add(filepath.Join(w.top, name)); err != nil {
		w.mutex.Lock()
		delete(w.folders, name)
		w.mutex.Unlock()
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			w.failure = err
		}
	}
}

func (w *watcher) note(event fsnotify.Event) {
	name, err := filepath.Rel(w.top, event.Name)
	if name = filepath.ToSlash(name); err != nil || name != "." && isHidden(name) {
		return
	}
	w.stir(func() {
		switch {
		case !w.folders[name]:
			w.names[name] = true
		case event.Has(fsnotify.Remove | fsnotify.Rename):
			w.lost = true
		}
	})
}

func (w *watcher) stir(update func()) {
	w.mutex.Lock()
	update()
	w.mutex.Unlock()
	select {
	case w.stirred <- struct{}{}:
	default:
	}
}

// collect moves the names into a set. If it reports a loss, the whole folder must
// be scanned, which also sets up the watches anew: those below a renamed folder
// would go on under their old names.
func (w *watcher) collect(names map[string]bool) (lost bool) {
	w.mutex.Lock()
	for name := range w.names {
		names[name] = true
	}
	lost, w.lost, w.names = w.lost, false, map[string]bool{}
	w.mutex.Unlock()
	if lost {
		w.close()
		w.start()
	}
	return lost
}
