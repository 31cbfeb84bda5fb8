package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"
)

// A client speaks HTTP/1.1 on plain connections, which it keeps and adds to as
// needed. It costs the load's one core far less than http.Client would.
type client struct {
	address string

	mu     sync.Mutex
	idle   []*connection
	all    []*connection
	closed bool
}

type connection struct {
	*net.TCPConn
	reader *bufio.Reader
}

type request struct {
	method, target string // the method is POST unless given
	token          string
	body           []byte
	stream         bool
	// unchunked asks by HTTP/1.0, so that a net/http server sends a stream
	// without chunk headers, as Notewire does by itself.
	unchunked bool
}

func (c *client) dial() (*connection, error) {
	conn, err := net.DialTimeout("tcp", c.address, patience)
	if err != nil {
		return nil, err
	}
	fresh := &connection{conn.(*net.TCPConn), bufio.NewReader(conn)}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		_ = conn.Close()
		return nil, net.ErrClosed
	}
	c.all = append(c.all, fresh)
	// A reset leaves no TIME_WAIT behind to use up the ports of later runs.
	return fresh, fresh.SetLinger(0)
}

func (c *client) take() (*connection, error) {
	c.mu.Lock()
	if last := len(c.idle) - 1; last >= 0 {
		conn := c.idle[last]
		c.idle = c.idle[:last]
		c.mu.Unlock()
		return conn, nil
	}
	c.mu.Unlock()
	return c.dial()
}

// send makes a request and reads the head of its response.
func (c *client) send(conn *connection, r request) (*http.Response, error) {
	version, accept := "1.1", "application/json"
	if r.unchunked {
		version = "1.0"
	}
	if r.stream {
		accept = "text/event-stream"
	}
	message := fmt.Appendf(make([]byte, 0, 512+len(r.body)),
		"%s %s HTTP/%s\r\nHost: %s\r\nAccept: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n",
		cmp.Or(r.method, "POST"), r.target, version, c.address, accept, len(r.body))
	if r.token != "" {
		message = fmt.Appendf(message, "Authorization: Bearer %s\r\n", r.token)
	}
	message = append(append(message, "\r\n"...), r.body...)
	if err := conn.SetDeadline(time.Now().Add(patience)); err != nil {
		return nil, err
	}
	if _, err := conn.Write(message); err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(conn.reader, nil)
	if err == nil && response.StatusCode/100 != 2 {
		body, _ := readBody(response)
		err = fmt.Errorf("%s: %s: %.500s", r.target, response.Status, body)
	}
	return response, err
}

// do makes a request and returns the body of a successful response.
func (c *client) do(r request) ([]byte, error) {
	conn, err := c.take()
	if err != nil {
		return nil, err
	}
	response, err := c.send(conn, r) //nolint:bodyclose // The body is only a view of conn, which is closed with the client.
	if err != nil {
		return nil, err
	}
	body, err := readBody(response)
	if err == nil && !response.Close {
		c.mu.Lock()
		c.idle = append(c.idle, conn)
		c.mu.Unlock()
	}
	return body, err
}

func readBody(response *http.Response) ([]byte, error) {
	var body bytes.Buffer
	_, err := body.ReadFrom(response.Body)
	return body.Bytes(), err
}

// close ends every connection, streams and parked polls among them.
func (c *client) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	for _, conn := range c.all {
		_ = conn.Close()
	}
}
