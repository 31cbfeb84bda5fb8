package sse

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/notewire/notewire/internal/gqlhttp"
)

// conn is all that a stream needs of its connection. wake and close may be
// called from any goroutine, at any time.
type conn interface {
	// write sends bytes at once. It fails if the client stalls.
	write(frames []byte) error
	// sleep returns after a wake or at a time. It reports whether the client is still there.
	sleep(until time.Time) bool
	wake()
	close()
}

// socketConn is a hijacked HTTP/1 connection, whose body ends when it closes.
// It sleeps in a read, so one goroutine notices both wake-ups and a client that left.
type socketConn struct {
	socket net.Conn
	// head is the response's head, until it leaves with the first event.
	head  []byte
	woken atomic.Bool
	sink  [1]byte
}

func hijack(w http.ResponseWriter) (conn, bool) {
	header := w.Header()
	socket, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return nil, false
	}
	head := bytes.NewBufferString("HTTP/1.1 200 OK\r\nConnection: close\r\n")
	_ = header.Write(head) // A buffer takes every write.
	return &socketConn{socket: socket, head: append(head.Bytes(), "\r\n"...)}, true
}

func (c *socketConn) write(frames []byte) error {
	if c.head != nil {
		frames, c.head = append(c.head, frames...), nil
	}
	timeout, done := gqlhttp.Patience(frames)
	defer done()
	for len(frames) > 0 {
		if err := c.socket.SetWriteDeadline(time.Now().Add(timeout)); err != nil {
			return err
		}
		written, err := c.socket.Write(frames[:min(len(frames), gqlhttp.StallBytes)])
		if err != nil {
			return err
		}
		frames = frames[written:]
	}
	return nil
}

func (c *socketConn) sleep(until time.Time) bool {
	// The deadline is set before the flag is read, so a wake in between is not undone.
	if c.socket.SetReadDeadline(until) != nil {
		return false
	}
	if c.woken.Swap(false) {
		return true
	}
	_, err := c.socket.Read(c.sink[:])
	c.woken.Store(false)
	return err == nil || errors.Is(err, os.ErrDeadlineExceeded)
}

func (c *socketConn) wake() {
	if !c.woken.Swap(true) {
		_ = c.socket.SetReadDeadline(time.Unix(1, 0)) // A closed socket has woken its reader already.
	}
}

func (c *socketConn) close() {
	// TLS says goodbye on Close, which a stalled client must not hold up.
	if secure, ok := c.socket.(interface{ NetConn() net.Conn }); ok {
		_ = secure.NetConn().Close()
		return
	}
	_ = c.socket.Close()
}

// responseConn is a response that stays within net/http, as one on HTTP/2 must.
type responseConn struct {
	w       http.ResponseWriter
	control *http.ResponseController
	woken   chan struct{}
	ctx     context.Context
	cancel  context.CancelFunc

	// mu orders close with the setting of deadlines.
	mu      sync.Mutex
	writing bool
}

func newResponseConn(w http.ResponseWriter, r *http.Request) *responseConn {
	ctx, cancel := context.WithCancel(r.Context())
	return &responseConn{w: w, control: http.NewResponseController(w), woken: make(chan struct{}, 1), ctx: ctx, cancel: cancel}
}

func (c *responseConn) write(frames []byte) error {
	// On HTTP/2 a deadline ends the stream even while nothing is being written.
	defer c.setDeadline(time.Time{})
	timeout, done := gqlhttp.Patience(frames)
	defer done()
	for chunk := range slices.Chunk(frames, gqlhttp.StallBytes) {
		if c.setDeadline(time.Now().Add(timeout)); c.ctx.Err() != nil {
			return c.ctx.Err()
		}
		if _, err := c.w.Write(chunk); err != nil {
			return err
		}
	}
	return c.control.Flush()
}

func (c *responseConn) setDeadline(at time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.writing = !at.IsZero()
	_ = c.control.SetWriteDeadline(at) // A broken stream fails its next write.
}

func (c *responseConn) sleep(until time.Time) bool {
	select {
	case <-c.woken:
	case <-time.After(time.Until(until)):
	case <-c.ctx.Done():
	}
	return c.ctx.Err() == nil
}

func (c *responseConn) wake() {
	select {
	case c.woken <- struct{}{}:
	default:
	}
}

func (c *responseConn) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cancel(); c.writing {
		_ = c.control.SetWriteDeadline(time.Unix(1, 0))
	}
}
