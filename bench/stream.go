package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"syscall"
	"time"
)

// A stream is an open response of Server-Sent Events.
type stream struct {
	conn *connection
	// first is the data of the first event, which means "subscribed".
	first []byte
}

func (c *client) openStream(r request) (*stream, error) {
	conn, err := c.dial()
	if err != nil {
		return nil, err
	}
	r.stream = true
	response, err := c.send(conn, r) //nolint:bodyclose // The body is only a view of conn, which is closed with the client.
	if err != nil {
		return nil, err
	}
	if len(response.TransferEncoding) > 0 {
		return nil, errors.New("the stream is chunked, and a chunk's header could split a marker")
	}
	for range 100 {
		line, err := conn.reader.ReadBytes('\n')
		if err != nil {
			return nil, fmt.Errorf("read the first event: %w: %.500s", err, line)
		}
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			return &stream{conn, data}, errors.Join(refusal(data), conn.SetDeadline(time.Time{}))
		}
	}
	return nil, errors.New("the stream has no data in its first 100 lines")
}

// Streams share buffers, so that the load's memory stays in the cache.
var readBuffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

// read hands everything that the stream carries to consume, until it ends.
func (s *stream) read(consume func([]byte)) error {
	consume(s.first)
	buffered, _ := s.conn.reader.Peek(s.conn.reader.Buffered())
	consume(buffered)
	raw, err := s.conn.SyscallConn()
	if err != nil {
		return err
	}
	var ended error
	err = raw.Read(func(fd uintptr) (done bool) {
		buffer := readBuffers.Get().(*[256 << 10]byte)
		defer readBuffers.Put(buffer)
		for {
			n, err := syscall.Read(int(fd), buffer[:])
			switch {
			case errors.Is(err, syscall.EINTR):
				continue
			case errors.Is(err, syscall.EAGAIN):
				return false
			case err != nil:
				ended = err
				return true
			case n == 0:
				ended = io.EOF
				return true
			}
			consume(buffer[:n])
			// A short read emptied the socket: no second call need say so.
			if n < len(buffer) {
				return false
			}
		}
	})
	return errors.Join(ended, err)
}

// refusal returns the errors in a GraphQL answer. No generated text holds a quote.
func refusal(answer []byte) error {
	if at := bytes.Index(answer, []byte(`"errors":`)); at >= 0 {
		return fmt.Errorf("the server answered %.500s", answer[at:])
	}
	return nil
}
