package httpapi

import (
	"net/http"
	"slices"
	"time"

	"github.com/notewire/notewire/internal/gqlhttp"
)

// A request's head gets this long to arrive, and so does a body that nobody asks for.
const arrivalTimeout = 10 * time.Second

// promptBodies gives every body a deadline, which gqlhttp.ReadBody extends. Even
// a refused request needs one, since net/http reads on to keep the connection.
func promptBodies(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			allowBody(w)
		}
		next.ServeHTTP(w, r)
	})
}

func allowBody(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(arrivalTimeout)) // A broken connection fails its next read.
}

// paced drops a client that stops reading, for a handler that does not see to that.
func paced(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		writer := pacedWriter{w}
		next.ServeHTTP(writer, r)
		writer.allow() // For what is still buffered.
	})
}

type pacedWriter struct{ http.ResponseWriter }

func (w pacedWriter) allow() { w.setDeadline(time.Now().Add(gqlhttp.StallTimeout)) }

func (w pacedWriter) setDeadline(at time.Time) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(at) // A broken connection fails its next write.
}

// Write lifts its deadline afterwards, since on HTTP/2 one ends even an idle response.
func (w pacedWriter) Write(data []byte) (total int, err error) {
	defer w.setDeadline(time.Time{})
	for chunk := range slices.Chunk(data, gqlhttp.StallBytes) {
		w.allow()
		written, err := w.ResponseWriter.Write(chunk)
		if total += written; err != nil {
			return total, err
		}
	}
	return total, nil
}

// FlushError is what http.ResponseController flushes with.
func (w pacedWriter) FlushError() error {
	defer w.setDeadline(time.Time{})
	w.allow()
	return http.NewResponseController(w.ResponseWriter).Flush()
}

// Unwrap lets http.ResponseController reach the connection.
func (w pacedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
