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
	body := AppendJSON(nil, response)
	header := w.Header()
	header.Set("Content-Type", plainJSON+"; charset=utf-8")
	if Accepts(r, responseJSON) {
		header.Set("Content-Type", responseJSON+"; charset=utf-8")
	}
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	control := http.NewResponseController(w)
	for chunk := range slices.Chunk(body, StallBytes) {
		_ = control.SetWriteDeadline(time.Now().Add(StallTimeout))
		if _, err := w.Write(chunk); err != nil {
			return
		}
	}
}

// AppendJSON puts the envelope around what the executor wrote. The result is one line.
func AppendJSON(buffer []byte, response *graphql.Response) []byte {
	buffer = append(slices.Grow(buffer, len(response.Data)+16), '{')
	if len(response.Errors) > 0 {
		errors, _ := json.Marshal(response.Errors) // Present lets only plain values into an error.
		buffer = append(append(buffer, `"errors":`...), errors...)
		if len(response.Data) == 0 {
			return append(buffer, '}')
		}
		buffer = append(buffer, ',')
	}
	return append(append(append(buffer, `"data":`...), response.Data...), '}')
}
