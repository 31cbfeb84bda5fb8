// Package gcpace lets a small heap grow further between collections.
//
// Go's default collects whenever the heap has doubled. With a heap of a few
// megabytes that is many times a second under load, and on one core each time
// holds up every stream. A large heap keeps the default.
package gcpace

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// A heap may grow by twice its size, up to this, and always by its size.
const headroom = 96 << 20

const mostPercent = 200

// The other packages' init functions allocate about 5 MB, and a short command should
// not spend a sixth of its time on collecting that. Having few imports, this one runs first.
func init() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(mostPercent)
	}
}

// Run adjusts the collector until ctx ends. It leaves one alone that GOGC has set.
func Run(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for set := uint64(mostPercent); ; {
		metrics.Read(live)
		// In steps, since each change stops the world.
		if percent := min(max(100*headroom/(live[0].Value.Uint64()+1), 100), mostPercent) / 25 * 25; percent != set {
			set = percent
			debug.SetGCPercent(int(percent))
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
}
