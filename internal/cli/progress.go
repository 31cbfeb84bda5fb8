package cli

import (
	"fmt"
	"os"
	"sync"
	"time"
)

const (
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// progressLine is the state of the terminal's last line.
var progressLine struct {
	sync.Mutex
	shown bool
	at    time.Time
}

// progress shows a short line that the next one replaces, on a terminal only.
// It is cheap to call often, and any other output erases it.
func progress(format string, args ...any) {
	progressLine.Lock()
	defer progressLine.Unlock()
	if time.Since(progressLine.at) < progressInterval {
		return
	}
	progressLine.at = time.Now()
	if isTerminal(os.Stderr) {
		progressLine.shown = true
		fmt.Fprint(os.Stderr, eraseLine, printable(fmt.Sprintf(format, args...)))
	}
}

func endProgress() {
	progressLine.Lock()
	defer progressLine.Unlock()
	if progressLine.shown {
		progressLine.shown = false
		fmt.Fprint(os.Stderr, eraseLine)
	}
}
