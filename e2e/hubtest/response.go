package hubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// Response is an HTTP answer, or one event of a stream.
type Response struct {
	Status int         `json:"-"`
	Header http.Header `json:"-"`
	Body   string      `json:"-"`
	// Data and Errors are set if the body is a GraphQL result.
	Data   map[string]json.RawMessage `json:"data"`
	Errors []Error                    `json:"errors"`
}

// Error is a GraphQL error.
type Error struct {
	Message    string `json:"message"`
	Extensions Vars   `json:"extensions"`
}

func newResponse(answer *http.Response, body string) *Response {
	response := &Response{Status: answer.StatusCode, Header: answer.Header, Body: body}
	_ = json.Unmarshal([]byte(body), response) // Not every body is JSON.
	return response
}

func (r *Response) String() string { return fmt.Sprintf("HTTP %d %.600s", r.Status, r.Body) }

// Code returns the code of the first error, or "".
func (r *Response) Code() string {
	if len(r.Errors) == 0 {
		return ""
	}
	code, _ := r.Errors[0].Extensions["code"].(string)
	return code
}

// OK fails the test unless the operation succeeded.
func (r *Response) OK(t testing.TB) *Response {
	t.Helper()
	if r.Status != http.StatusOK || len(r.Errors) > 0 || r.Data == nil {
		t.Fatalf("want success, got %s", r)
	}
	return r
}

// Refused fails the test unless the first error has this code, and a message
// that mentions each of the texts.
func (r *Response) Refused(t testing.TB, code string, mentions ...string) *Response {
	t.Helper()
	if r.Code() != code {
		t.Fatalf("want %s, got %s", code, r)
	}
	for _, text := range mentions {
		if !strings.Contains(r.Errors[0].Message, text) {
			t.Errorf("want a message with %q, got %s", text, r)
		}
	}
	return r
}

// Unauthorized fails the test unless the credential was refused.
func (r *Response) Unauthorized(t testing.TB) {
	t.Helper()
	if r.Refused(t, "UNAUTHENTICATED"); r.Status != http.StatusUnauthorized || r.Data != nil {
		t.Fatalf("want HTTP 401 and no data, got %s", r)
	}
}

// Value returns the only root field of a successful answer.
func Value[T any](t testing.TB, r *Response) (value T) {
	t.Helper()
	if len(r.OK(t).Data) != 1 {
		t.Fatalf("want one root field, got %s", r)
	}
	for _, raw := range r.Data {
		if err := json.Unmarshal(raw, &value); err != nil {
			t.Fatalf("%v in %s", err, r)
		}
	}
	return value
}

// Query runs an operation that must succeed, and returns its only root field.
func Query[T any](t testing.TB, c *Client, query string, vars Vars) T {
	t.Helper()
	return Value[T](t, c.Do(t, query, vars))
}
