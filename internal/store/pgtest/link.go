package pgtest

import (
	"bytes"
	"net"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

// Link is a network between a node and its database, which a test can break.
type Link struct {
	// URL leads to the database through the link.
	URL string

	frozen  sync.RWMutex
	cutNext atomic.Pointer[[]byte]

	mu   sync.Mutex
	sent []byte
}

// Link returns a new link to the database.
func (d *Database) Link(t testing.TB) *Link {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	l := &Link{URL: "postgres://postgres@" + listener.Addr().String() + "/" + d.name + "?sslmode=disable"}
	go func() {
		for {
			node, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := new(net.Dialer).DialContext(t.Context(), "unix", filepath.Join(d.server.dir, ".s.PGSQL.5432"))
			if err != nil {
				_ = node.Close()
				continue
			}
			go l.carry(server, node, false)
			go l.carry(node, server, true)
		}
	}()
	return l
}

func (l *Link) carry(to, from net.Conn, answers bool) {
	defer func() { _, _ = to.Close(), from.Close() }()
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		l.frozen.RLock()
		l.frozen.RUnlock() //nolint:staticcheck // The lock is only a gate.
		if text := l.cutNext.Load(); answers && text != nil && bytes.Contains(buffer[:n], *text) && l.cutNext.CompareAndSwap(text, nil) {
			return
		}
		if !answers {
			l.mu.Lock()
			l.sent = append(l.sent, buffer[:n]...)
			l.mu.Unlock()
		}
		if _, writeErr := to.Write(buffer[:n]); err != nil || writeErr != nil {
			return
		}
	}
}

// Freeze carries nothing, and closes nothing, until thaw.
func (l *Link) Freeze(t testing.TB) (thaw func()) {
	l.frozen.Lock()
	thaw = sync.OnceFunc(l.frozen.Unlock)
	t.Cleanup(thaw)
	return thaw
}

// LoseCommitAnswer closes the connection on which the database next confirms a commit.
func (l *Link) LoseCommitAnswer() {
	confirmation := []byte("COMMIT\x00")
	l.cutNext.Store(&confirmation)
}

// Sent counts how often the node has sent a text. A query's text is sent each time
// only with default_query_exec_mode=exec.
func (l *Link) Sent(text string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return bytes.Count(l.sent, []byte(text))
}
