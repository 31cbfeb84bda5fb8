package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/notewire/notewire/note"
)

const (
	// A hub sends the first event at once, so it is late only behind a buffer.
	firstEventPatience = 5 * time.Second
	// A hub sends a heartbeat every 15 s. Two may go missing.
	heartbeatPatience = 35 * time.Second
)

var (
	errBuffered      = errors.New("the stream's first event did not arrive, as happens behind a buffering proxy; using long-polls instead")
	errEventTooLarge = errors.New("event too large")
)

// stream passes on the pages of one SSE connection. It always ends in an error.
func (c *Client) stream(ctx context.Context, feed Feed, accept func(Page) error) error {
	call, watchdog := newWatchdog(ctx)
	defer watchdog.release()
	op := feed.operation()
	request, err := c.newRequest(call, graphQL(op.document("subscription", "noteChanges", feed.selection()), op.variables), "text/event-stream")
	if err != nil {
		return err
	}
	body := &watchedReader{watchdog: watchdog, patience: firstEventPatience}
	broken := func(err error) error {
		switch {
		case errors.Is(err, errEventTooLarge):
			return c.tooLarge(request)
		case errors.Is(context.Cause(call), errSilent) && body.patience == firstEventPatience:
			return errBuffered
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return note.Errorf(note.Unavailable, "%s closed the stream", address(request))
		}
		return unreachable(request, err)
	}

	watchdog.arm(firstEventPatience)
	response, err := c.send(request)
	if err != nil {
		return broken(err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		answer, err := c.readBody(request, response)
		if err != nil {
			return err
		}
		return cmp.Or(decodeAnswer(request, answer, nil), badAnswer(request, "is not an event stream"))
	}
	body.source = response.Body
	events := bufio.NewReaderSize(body, 32<<10)
	for {
		name, data, err := readEvent(events, c.maxAnswerBytes())
		if err != nil {
			return broken(err)
		}
		if name == "complete" {
			return broken(io.EOF)
		}
		body.patience = heartbeatPatience
		var event rooted[Page]
		if err := decodeAnswer(request, data, &event); err != nil {
			return err
		}
		if err := event.value().check(); err != nil {
			return err
		}
		if err := accept(event.value()); err != nil {
			return err
		}
	}
}

// watchedReader bounds each wait for bytes. Time spent between reads is the
// reader's own, and does not count.
type watchedReader struct {
	source   io.Reader
	watchdog *watchdog
	patience time.Duration
}

func (r *watchedReader) Read(buffer []byte) (int, error) {
	r.watchdog.arm(r.patience)
	defer r.watchdog.disarm()
	return r.source.Read(buffer)
}

// readEvent returns the next `next` or `complete` event. One that the end of the
// stream cuts short is dropped.
func readEvent(events *bufio.Reader, limit int) (name string, data []byte, err error) {
	for {
		line, err := readLine(events, limit-len(data))
		if err != nil {
			return "", nil, err
		}
		if len(line) == 0 {
			if name == "next" || name == "complete" {
				return name, data, nil
			}
			name, data = "", nil
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch string(field) {
		case "event":
			name = string(value)
		case "data":
			data = append(append(data, value...), '\n')
		}
	}
}

func readLine(events *bufio.Reader, limit int) ([]byte, error) {
	var line []byte
	for more := true; more; {
		part, isPrefix, err := events.ReadLine()
		if err != nil {
			return nil, err
		}
		if line, more = append(line, part...), isPrefix; len(line) > limit {
			return nil, errEventTooLarge
		}
	}
	return line, nil
}
