package hubtest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"testing"
)

// Vars is a JSON object, such as the variables of an operation.
type Vars = map[string]any

var transport = &http.Transport{MaxIdleConnsPerHost: 16}

// Client calls GraphQL with one credential. It shares no code with the
// program's own client, so that the two cannot agree on a mistake.
type Client struct {
	// Endpoint may have a query string.
	Endpoint string
	Header   http.Header
	// GET puts operations in the URL, as an EventSource does.
	GET bool
	// Sign, if set, makes the bearer token for each request's body.
	Sign func(body []byte) string
}

// Anonymous returns a client with no credential.
func (h *Hub) Anonymous() *Client {
	return &Client{Endpoint: h.URL + "/graphql", Header: http.Header{}}
}

// As returns a client that presents a bearer token.
func (h *Hub) As(token string) *Client { return h.Anonymous().With("Authorization", "Bearer "+token) }

// With returns a copy of the client that also sends a header.
func (c *Client) With(name, value string) *Client {
	other := *c
	other.Header = c.Header.Clone()
	other.Header.Set(name, value)
	return &other
}

// ByGET returns a copy of the client that puts operations in the URL.
func (c *Client) ByGET() *Client {
	other := *c
	other.GET = true
	return &other
}

// Request builds the HTTP request for an operation.
func (c *Client) Request(ctx context.Context, query string, vars Vars) *http.Request {
	method, address := http.MethodPost, must(url.Parse(c.Endpoint))
	body := must(json.Marshal(Vars{"query": query, "variables": vars}))
	if c.GET {
		values := address.Query()
		values.Set("query", query)
		values.Set("variables", string(must(json.Marshal(vars))))
		method, address.RawQuery, body = http.MethodGet, values.Encode(), nil
	}
	request := must(http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body)))
	request.Header = c.Header.Clone()
	if !c.GET && request.Header.Get("Content-Type") == "" {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.Sign != nil {
		request.Header.Set("Authorization", "Bearer "+c.Sign(body))
	}
	return request
}

// Try runs an operation, and fails only if no answer came.
func (c *Client) Try(query string, vars Vars) (*Response, error) {
	return send(c.Request(context.Background(), query, vars))
}

// Do runs an operation, whose answer may hold errors.
func (c *Client) Do(t testing.TB, query string, vars Vars) *Response {
	t.Helper()
	return Send(t, c.Request(t.Context(), query, vars))
}

// Send sends any request, and follows no redirect.
func Send(t testing.TB, request *http.Request) *Response {
	t.Helper()
	response, err := send(request)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

// Fetch sends a request with no body, and with headers given as name, value, ….
func Fetch(t testing.TB, method, address string, headers ...string) *Response {
	t.Helper()
	response, err := TryFetch(method, address, headers...)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

// TryFetch is Fetch for other goroutines.
func TryFetch(method, address string, headers ...string) (*Response, error) {
	request := must(http.NewRequestWithContext(context.Background(), method, address, nil))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return send(request)
}

func send(request *http.Request) (*Response, error) {
	ctx, cancel := context.WithTimeout(request.Context(), Patience)
	defer cancel()
	answer, err := transport.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer func() { _ = answer.Body.Close() }()
	body, err := io.ReadAll(answer.Body)
	return newResponse(answer, string(body)), err
}

// must is for errors that only a mistake in a test can cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
