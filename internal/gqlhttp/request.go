// Package gqlhttp is GraphQL over HTTP for gqlgen. Unlike the stock transports,
// it gives the status codes of that specification, and does not encode a
// result a second time.
package gqlhttp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/notewire/notewire/note"
)

// A body gets this long, and a second more for each slowestBody bytes.
const (
	bodyGrace   = 10 * time.Second
	slowestBody = 32 << 10
)

// ReadBody reads a request's JSON, which an http.MaxBytesReader should bound.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	control := http.NewResponseController(w)
	body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), slowestBody)+bytes.MinRead))
	for deadline := time.Now().Add(bodyGrace); ; deadline = deadline.Add(time.Second) {
		_ = control.SetReadDeadline(deadline) // Only a recorder in a test has no deadlines.
		_, err := io.CopyN(body, r.Body, slowestBody)
		if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
			return nil, TooLarge(tooLarge.Limit)
		}
		if errors.Is(err, io.EOF) {
			_ = control.SetReadDeadline(time.Time{})
			return body.Bytes(), checkJSON("the body", withoutBOM(body.Bytes()))
		}
		if err != nil {
			return nil, note.Errorf(note.BadInput, "the request's body broke off or came too slowly; send it again")
		}
	}
}

// TooLarge is the refusal of a body past its limit.
func TooLarge(limit int64) error {
	return note.Errorf(note.LimitExceeded, "the request is over the limit of %d bytes; send less at a time, or start the hub with a higher --max-request-bytes", limit).
		With("limit", "max-request-bytes")
}

// Operation is a request that was well-formed. Invalid is set if it cannot run.
type Operation struct {
	*graphql.OperationContext
	Invalid *graphql.Response
}

// IsSubscription reports whether the operation is a valid subscription.
func (o Operation) IsSubscription() bool {
	return o.Invalid == nil && o.Operation.Operation == ast.Subscription
}

// Run executes a query or a mutation.
func (o Operation) Run(ctx context.Context, executor graphql.GraphExecutor) *graphql.Response {
	if o.Invalid != nil {
		return o.Invalid
	}
	next, ctx := executor.DispatchOperation(ctx, o.OperationContext)
	if response := next(ctx); response != nil {
		return response
	}
	return Failure(note.Errorf(note.Unavailable, "the request was cancelled; send it again"))
}

// Read parses and validates a request. If it is malformed, Read answers it and
// returns false.
func Read(w http.ResponseWriter, r *http.Request, executor graphql.GraphExecutor) (Operation, bool) {
	var params graphql.RawParams
	if status, err := readParams(w, r, &params); err != nil {
		Refuse(w, r, status, err)
		return Operation{}, false
	}
	parsed, invalid := executor.CreateOperationContext(r.Context(), &params)
	if invalid != nil {
		if params.OperationName == "" && parsed.Doc != nil && len(parsed.Doc.Operations) > 1 {
			invalid[0].Message = "the query has several operations; name the one to run in operationName"
		}
		return Operation{Invalid: executor.DispatchError(graphql.WithOperationContext(r.Context(), parsed), invalid)}, true
	}
	if r.Method == http.MethodGet && parsed.Operation.Operation == ast.Mutation {
		w.Header().Set("Allow", http.MethodPost)
		Refuse(w, r, http.StatusMethodNotAllowed, note.Errorf(note.BadInput, "a mutation cannot be sent by GET; use POST"))
		return Operation{}, false
	}
	return Operation{OperationContext: parsed}, true
}

func readParams(w http.ResponseWriter, r *http.Request, params *graphql.RawParams) (status int, err error) {
	switch r.Method {
	case http.MethodGet:
		if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
			return http.StatusBadRequest, note.Errorf(note.BadInput, "subscriptions use SSE, not WebSockets; use a graphql-sse client or EventSource")
		}
		query := r.URL.Query()
		params.Query, params.OperationName = query.Get("query"), query.Get("operationName")
		if variables := query.Get("variables"); variables != "" {
			err = decode("variables", []byte(variables), &params.Variables)
		}
		if err == nil && !utf8.ValidString(params.Query) {
			err = note.Errorf(note.BadInput, "the query is not UTF-8; convert it and send it again")
		}
	case http.MethodPost:
		mediaType, options, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
		if charset := options["charset"]; mediaType != plainJSON || charset != "" && !strings.EqualFold(charset, "utf-8") {
			return http.StatusUnsupportedMediaType, note.Errorf(note.BadInput, "the body must be JSON in UTF-8; send Content-Type: application/json")
		}
		var body []byte
		if body, err = ReadBody(w, r); err == nil {
			err = decodeBody(body, params)
		}
	default:
		w.Header().Set("Allow", "GET, POST")
		return http.StatusMethodNotAllowed, note.Errorf(note.BadInput, "GraphQL does not take %s; use GET or POST", r.Method)
	}
	if err == nil && params.Query == "" {
		err = note.Errorf(note.BadInput, `the request has no query; send one like {"query": "{ viewer { class } }"}, or open /graphiql`)
	}
	return StatusOf(err), err
}

func decodeBody(body []byte, params *graphql.RawParams) error {
	var sent struct {
		Query, OperationName  string
		Variables, Extensions map[string]any
	}
	err := decode("the body", withoutBOM(body), &sent)
	params.Query, params.OperationName, params.Variables = sent.Query, sent.OperationName, sent.Variables
	return err
}

func withoutBOM(body []byte) []byte { return bytes.TrimPrefix(body, []byte("\uFEFF")) }
