package notebus

import (
	"os"
	"runtime"
)

// idleWaiter waits until the runtime has run out of goroutines and looked at the
// network. Yielding is not enough: with a thousand streams runnable, a write
// would sit unread in its socket until all of them had run. So it waits on a
// pipe, which is seen to be ready at the same time as the sockets.
type idleWaiter struct {
	reader, writer *os.File
}

func (w *idleWaiter) wait() {
	if w.reader == nil {
		var err error
		if w.reader, w.writer, err = os.Pipe(); err != nil {
			// Out of file descriptors. Only latency suffers.
			runtime.Gosched()
			return
		}
	}
	go w.writer.Write([]byte{0}) //nolint:errcheck // Both ends stay open until the read below is done.
	_, _ = w.reader.Read([]byte{0})
}

func (w *idleWaiter) close() {
	if w.reader != nil {
		_, _ = w.reader.Close(), w.writer.Close()
	}
}
