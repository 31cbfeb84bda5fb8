package httpapi

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/gqlhttp"
	"github.com/notewire/notewire/note"
)

const (
	// A body up to this size needs no room, so it never waits.
	smallBodyBytes = 64 << 10
	// Callers who cannot write need no more than this, beside their query.
	readOnlyBodyBytes = 1 << 20
	// A room holds so many of its largest bodies.
	bodiesPerRoom = 4
	// A body waits so long for room. On HTTP/2 it holds up the others of its
	// connection meanwhile, so there it waits less than those are given to arrive.
	roomWait, multiplexedRoomWait = 20 * time.Second, arrivalTimeout / 2
)

// room bounds each request's body, and the bytes of the large ones that are in
// hand at once, since a body takes several times its size to decode.
type room struct {
	largest int64
	space   *semaphore.Weighted
	// tooLarge refuses a body past largest.
	tooLarge error
}

// rooms keeps the kinds of caller apart, so that a crowd of one cannot hold up another.
type rooms struct{ readers, writers, managers room }

func newRooms(limits note.Limits) rooms {
	newRoom := func(largest int) room {
		size := int64(largest)
		return room{largest: size, space: semaphore.NewWeighted(bodiesPerRoom * size), tooLarge: gqlhttp.TooLarge(size)}
	}
	full := limits.MaxRequestBytes
	all := rooms{readers: newRoom(full), writers: newRoom(full), managers: newRoom(full)}
	if readOnly := readOnlyBodyBytes + limits.MaxQueryBytes; readOnly < full {
		all.readers = newRoom(readOnly)
		all.readers.tooLarge = note.Errorf(note.LimitExceeded, "the request is over the limit of %d bytes for a caller who cannot write; "+
			"send less, or use a credential that may write", readOnly).With("limit", "max-request-bytes")
	}
	return all
}

func (all *rooms) of(reader *acl.Reader) *room {
	switch {
	case reader.CanManage():
		return &all.managers
	case writesSome(reader.Own) && writesSome(reader.Scope):
		return &all.writers
	}
	return &all.readers
}

func writesSome(access *acl.Access) bool { return access.All || len(access.Write) > 0 }

// admit calls serve once there is room for the request's body, or refuses it.
func (m *room) admit(w http.ResponseWriter, r *http.Request, serve func()) {
	size, err := m.measure(r)
	if err == nil && size > smallBodyBytes {
		if err = m.enter(w, r, size); err == nil {
			defer m.space.Release(size)
		}
	}
	if err != nil {
		refuse(w, r, err)
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, m.largest)
	serve()
}

// measure returns the most that the body may hold. One of unknown length is read
// far enough to tell whether it is small.
func (m *room) measure(r *http.Request) (int64, error) {
	if r.ContentLength > m.largest {
		return 0, m.tooLarge
	}
	if r.ContentLength >= 0 {
		return r.ContentLength, nil
	}
	var start bytes.Buffer
	_, err := io.CopyN(&start, r.Body, smallBodyBytes+1)
	r.Body = io.NopCloser(io.MultiReader(&start, r.Body))
	if errors.Is(err, io.EOF) {
		return int64(start.Len()), nil
	}
	if err != nil {
		return 0, note.Errorf(note.BadInput, "the request's body broke off or came too slowly; send it again")
	}
	return m.largest, nil
}

func (m *room) enter(w http.ResponseWriter, r *http.Request, size int64) error {
	wait := roomWait
	if r.ProtoMajor > 1 {
		wait = multiplexedRoomWait
	}
	ctx, cancel := context.WithTimeout(r.Context(), wait)
	defer cancel()
	if m.space.Acquire(ctx, size) != nil {
		allowBody(w) // The wait has used up its time.
		w.Header().Set("Retry-After", "1")
		return note.Errorf(note.Unavailable, "the hub is busy with other large requests, and has not run this one; send it again shortly")
	}
	return nil
}
