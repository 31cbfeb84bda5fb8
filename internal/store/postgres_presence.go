package store

import (
	"context"
	"errors"
	"net"
	"sync"
)

// presence is whether the database answers. Statements run under its context and
// not under a short deadline, so a slow one succeeds, yet all end quickly once the
// database is silent.
type presence struct {
	mu     sync.Mutex
	ctx    context.Context
	cancel context.CancelFunc
}

// context is done while the database is away.
func (p *presence) context() context.Context {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.ctx
}

func (p *presence) set(present bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !present {
		p.cancel()
	} else if p.ctx == nil || p.ctx.Err() != nil {
		p.ctx, p.cancel = context.WithCancel(context.Background())
	}
}

func timedOut(err error) bool {
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout() || errors.Is(err, context.DeadlineExceeded)
}
