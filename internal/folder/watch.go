package folder

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

const (
	// Network drives and others tell of no change, so the folder is also scanned:
	// seldom while it is watched, often if it cannot be.
	watchedRescan   = time.Minute
	unwatchedRescan = 3 * time.Second
	// scanShare keeps those scans to a small part of the time, in a large folder.
	scanShare = 200
)

// Watch keeps a folder and a hub equal until ctx ends, and then returns nil. It
// rides out the hub's outages, and calls ready once, after the first full sync.
func Watch(ctx context.Context, hub Hub, options Options, ready func(Summary)) error {
	wasReady, lastTrouble := false, ""
	w := &watch{
		ready: func(summary Summary) {
			if !wasReady {
				wasReady = true
				ready(summary)
			}
		},
		trouble: func(err error, _ time.Duration) {
			if err != nil && err.Error() != lastTrouble {
				options.Report(Event{Kind: Warning, Message: err.Error() + " (sync keeps trying)"})
			}
			if lastTrouble = ""; err != nil {
				lastTrouble = err.Error()
			}
		},
	}
	for {
		err := client.Retry(ctx, w.trouble, func() (err error) {
			w.syncer, err = open(ctx, hub, options)
			return err
		})
		if err == nil {
			err = w.run(ctx)
			w.close()
		}
		if ctx.Err() != nil {
			return nil //nolint:nilerr // The end of ctx is how watching ends.
		}
		if !errors.Is(err, errAnotherHub) {
			return err
		}
	}
}

type watch struct {
	*syncer
	ready   func(Summary)
	trouble func(err error, pause time.Duration) // nil ends the trouble
}

func (w *watch) run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	var listening sync.WaitGroup
	defer listening.Wait()
	defer cancel()

	files := newWatcher(w.options.Folder)
	defer files.close()
	w.entering = files.add

	err := client.Retry(ctx, w.trouble, func() error { return w.converge(ctx) })
	if err != nil {
		return err
	}
	w.ready(w.summary())
	hubChanged, feed := make(chan struct{}, 1), w.feed()
	listening.Go(func() { listen(ctx, w.hub, feed, hubChanged) })

	for nextScan := w.nextScan(files); ; {
		w.trouble(nil, 0)
		if err := w.idle(ctx, files, hubChanged, nextScan); err != nil {
			return err
		}
		lost := files.collect(w.changed)
		w.rescan = w.rescan || lost || !time.Now().Before(nextScan)
		scans := w.scans
		if err := client.Retry(ctx, w.trouble, func() error { return w.pass(ctx) }); err != nil {
			return err
		}
		if w.scans != scans {
			nextScan = w.nextScan(files)
		}
	}
}

func (w *watch) nextScan(files *watcher) time.Time {
	if files.failure == nil {
		return time.Now().Add(max(watchedRescan, scanShare*w.lastScan.took))
	}
	if w.told[""] == "" {
		w.told[""] = "the folder cannot be watched (" + files.failure.Error() + "), so it is scanned every few seconds; " +
			"raise the system's limit on watches or open files"
		w.add(Event{Kind: Warning, Message: w.told[""]})
	}
	return time.Now().Add(max(unwatchedRescan, scanShare/20*w.lastScan.took))
}

// idle returns when there is a reason for a pass.
func (w *watch) idle(ctx context.Context, files *watcher, hubChanged <-chan struct{}, until time.Time) error {
	if w.again {
		return nil
	}
	if first, _ := w.dueTimes(); !first.IsZero() && first.Before(until) {
		// Waits that end close together share a pass.
		if until = first; len(w.waiting) > 1 {
			until = until.Add(w.options.Settle / 4)
		}
	}
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-hubChanged:
			return nil
		case <-time.After(time.Until(until)):
			return nil
		case <-files.stirred:
			if settled := time.Now().Add(w.options.Settle); settled.Before(until) {
				until = settled
			}
		}
	}
}

// listen rings whenever the feed may have something new. The pass reads it again
// for itself, so a needless ring is harmless, and a failure rings too.
func listen(ctx context.Context, hub Hub, feed client.Feed, bell chan<- struct{}) {
	ring := func() {
		select {
		case bell <- struct{}{}:
		default:
		}
	}
	feed.From, feed.Fields = note.Now, "event"
	following := client.Following{Feed: feed, Mode: client.LongPoll, Report: func(error, time.Duration) { ring() }}
	for ctx.Err() == nil {
		_ = hub.Follow(ctx, following, func(page client.Page) error {
			if following.Cursor = page.NextCursor; page.Reset || len(page.Changes) > 0 {
				ring()
			}
			return nil
		})
		ring()
		_ = client.Sleep(ctx, time.Second)
	}
}
