package gqlhttp

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/notewire/notewire/note"
)

const (
	plainJSON    = "application/json"
	responseJSON = "application/graphql-response+json"

	// A client that takes no StallBytes within StallTimeout is dropped.
	StallTimeout = 30 * time.Second
	StallBytes   = 256 << 10
)

// Transport answers queries and mutations with JSON.
type Transport struct{}

// Supports takes every request, so add this transport last.
func (Transport) Supports(*http.Request) bool { return true }

// Do answers one request.
func (Transport) Do(w http.ResponseWriter, r *http.Request, executor graphql.GraphExecutor) {
	if operation, ok := Read(w, r, executor); ok {
		Answer(w, r, operation, executor)
	}
}

// Accepts reports whether a request names this media type as acceptable.
func Accepts(r *http.Request, mediaType string) bool {
	return slices.ContainsFunc(r.Header["Accept"], func(accept string) bool { return strings.Contains(strings.ToLower(accept), mediaType) })
}

// AcceptsJSON reports whether a request names either JSON type as acceptable.
func AcceptsJSON(r *http.Request) bool { return Accepts(r, plainJSON) || Accepts(r, responseJSON) }

// Answer runs an operation and writes its result.
func Answer(w http.ResponseWriter, r *http.Request, operation Operation, executor graphql.GraphExecutor) {
	if operation.IsSubscription() {
		Refuse(w, r, http.StatusNotAcceptable, note.Errorf(note.BadInput, "a subscription is a stream; send Accept: text/event-stream"))
		return
	}
	status := http.StatusOK
	// Under plain JSON, a client could not tell this 400 from a proxy's.
	if operation.Invalid != nil && Accepts(r, responseJSON) {
		status = http.StatusBadRequest
	}
	write(w, r, status, operation.Run(r.Context(), executor))
}

// Refuse answers a request that never reached the executor.
func Refuse(w http.ResponseWriter, r *http.Request, status int, err error) {
	write(w, r, status, Failure(err))
}

func write(w http.ResponseWriter, r *http.Request, status int, response *graphql.Response) {
	body := Envelope(response)
	header := w.Header()
	header.Set("Content-Type", plainJSON+"; charset=utf-8")
	if Accepts(r, responseJSON) {
		header.Set("Content-Type", responseJSON+"; charset=utf-8")
	}
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Length", strconv.Itoa(len(body[0])+len(body[1])+len(body[2])))
	w.WriteHeader(status)
	control := http.NewResponseController(w)
	timeout, done := Patience(response.Data)
	defer done()
	for _, part := range body {
		for chunk := range slices.Chunk(part, StallBytes) {
			_ = control.SetWriteDeadline(time.Now().Add(timeout))
			if _, err := w.Write(chunk); err != nil {
				return
			}
		}
	}
}

// Envelope returns a response's JSON in three parts, so that what the executor
// wrote need not be copied. Together they are one line.
func Envelope(response *graphql.Response) [3][]byte {
	head := []byte(`{"data":`)
	if len(response.Errors) > 0 {
		errors, _ := json.Marshal(response.Errors) // Present lets only plain values into an error.
		head = append([]byte(`{"errors":`), errors...)
		if len(response.Data) > 0 {
			head = append(head, `,"data":`...)
		}
	}
	return [3][]byte{head, response.Data, []byte("}")}
}
