package sse

import "sync"

const (
	// A frame is wanted for one round of wake-ups, so few need to be kept.
	mostFrames     = 4096
	mostFrameBytes = 32 << 20
)

// frame is an event, rendered.
type frame struct {
	bytes []byte
	// last is set if the event failed to render, and ends its stream.
	last bool
	// private is set if the bytes hold only for the stream that rendered them.
	private bool
}

// frameCache renders each event once for all who ask. It keeps the newest
// frames, not the most used: one that a thousand streams have sent is done with.
type frameCache struct {
	mu    sync.Mutex
	byKey map[string]*sharedFrame
	// order is the keys of rendered frames, oldest first.
	order []string
	bytes int
}

type sharedFrame struct {
	render sync.Once
	frame
}

func (c *frameCache) get(key []byte, render func() frame) frame {
	if len(key) == 0 {
		return render()
	}
	c.mu.Lock()
	shared := c.byKey[string(key)]
	if shared == nil {
		if c.byKey == nil {
			c.byKey = map[string]*sharedFrame{}
		}
		// If render panics, those who wait for it render their own.
		shared = &sharedFrame{frame: frame{private: true}}
		c.byKey[string(key)] = shared
	}
	c.mu.Unlock()
	own := false
	shared.render.Do(func() {
		defer c.keep(string(key), shared)
		shared.frame, own = render(), true
	})
	if shared.private && !own {
		return render()
	}
	return shared.frame
}

func (c *frameCache) keep(key string, shared *sharedFrame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if shared.private {
		delete(c.byKey, key)
		return
	}
	c.order, c.bytes = append(c.order, key), c.bytes+len(key)+len(shared.bytes)
	for len(c.order) > mostFrames || len(c.order) > 1 && c.bytes > mostFrameBytes {
		oldest := c.order[0]
		c.order[0], c.order = "", c.order[1:]
		c.bytes -= len(oldest) + len(c.byKey[oldest].bytes)
		delete(c.byKey, oldest)
	}
}
