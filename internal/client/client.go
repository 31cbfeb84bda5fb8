// Package client calls a hub's GraphQL API and follows its feed.
//
// It trusts the other side for nothing: answers are bounded in size and time,
// and redirects are not followed, so a credential goes only where it was meant
// to. Every failure of a call is a *note.Error, except the end of the caller's
// own context.
package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/x509"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/notewire/notewire/note"
)

const (
	// A full page is about 26 MiB of text, which JSON can make six times as long.
	defaultMaxAnswerBytes = 192 << 20
	defaultAnswerTimeout  = time.Minute
	defaultBodyTimeout    = 5 * time.Minute
)

// LargeAnswerBytes is the size from which an answer counts as large.
const LargeAnswerBytes = 256 << 10

// Client calls one hub. It is safe for concurrent use, and every field but
// Endpoint may be left out.
type Client struct {
	// Endpoint is the whole URL, such as http://127.0.0.1:8080/graphql.
	Endpoint string
	// Prepare runs before each request, to authorise it. It may also change the
	// URL, for a hub that moves. Its error is the call's.
	Prepare func(request *http.Request, body []byte) error
	// HTTP sends the requests. Its Timeout must be zero if it is to carry streams.
	HTTP *http.Client
	// MaxAnswerBytes bounds one answer, or one event of a stream.
	MaxAnswerBytes int
	// AdmitLarge runs before an answer is read past LargeAnswerBytes, and may hold
	// the call back until ctx ends.
	AdmitLarge func(ctx context.Context) error
	// AnswerTimeout bounds the time to an answer's first byte, beyond the wait of
	// a long-poll. BodyTimeout bounds the rest.
	AnswerTimeout, BodyTimeout time.Duration
}

// Bearer returns a Prepare that presents a token, or nothing if it is empty.
func Bearer(token string) func(*http.Request, []byte) error {
	return func(request *http.Request, _ []byte) error {
		if token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		return nil
	}
}

// Variables are the values of an operation's variables, by name.
type Variables = map[string]any

// Do runs a query or a mutation once, and decodes its data into result unless
// that is nil. Any GraphQL error fails the whole call.
func (c *Client) Do(ctx context.Context, query string, variables Variables, result any) error {
	return c.do(ctx, query, variables, 0, result)
}

// Call runs an operation that has one root field, and returns that field's value.
func Call[T any](ctx context.Context, c *Client, query string, variables Variables) (T, error) {
	var data rooted[T]
	err := c.Do(ctx, query, variables, &data)
	return data.value(), err
}

func (c *Client) do(ctx context.Context, query string, variables Variables, wait time.Duration, result any) error {
	request, err := c.newRequest(ctx, graphQL(query, variables), "application/graphql-response+json, application/json")
	if err != nil {
		return err
	}
	body, err := c.exchange(request, wait)
	if err != nil {
		return err
	}
	return decodeAnswer(request, body, result)
}

func graphQL(query string, variables Variables) any {
	return map[string]any{"query": query, "variables": variables}
}

func (c *Client) newRequest(ctx context.Context, message any, accept string) (*http.Request, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(message); err != nil {
		return nil, note.Errorf(note.BadInput, "the request cannot be written as JSON: %v", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Endpoint, bytes.NewReader(body.Bytes()))
	if err != nil {
		return nil, note.Errorf(note.BadInput, "the hub's address is not a URL: %v", err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", accept)
	if c.Prepare != nil {
		err = c.Prepare(request, body.Bytes())
	}
	return request, err
}

// exchange sends a request that the hub may hold for wait, and returns its answer.
func (c *Client) exchange(request *http.Request, wait time.Duration) ([]byte, error) {
	call, watchdog := newWatchdog(request.Context())
	defer watchdog.release()
	request = request.WithContext(call)
	watchdog.arm(cmp.Or(c.AnswerTimeout, defaultAnswerTimeout) + wait)
	response, err := c.send(request)
	if err != nil {
		return nil, unreachable(request, err)
	}
	defer func() { _ = response.Body.Close() }()
	watchdog.arm(cmp.Or(c.BodyTimeout, defaultBodyTimeout))
	return c.readBody(request, response)
}

func (c *Client) send(request *http.Request) (*http.Response, error) {
	sender := *cmp.Or(c.HTTP, http.DefaultClient)
	sender.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return sender.Do(request)
}

func (c *Client) maxAnswerBytes() int { return cmp.Or(c.MaxAnswerBytes, defaultMaxAnswerBytes) }

// readBody returns the body of a 200 response, and explains any other.
func (c *Client) readBody(request *http.Request, response *http.Response) ([]byte, error) {
	bounded := io.LimitReader(response.Body, int64(c.maxAnswerBytes())+1)
	body, err := io.ReadAll(io.LimitReader(bounded, LargeAnswerBytes))
	if err == nil && len(body) == LargeAnswerBytes {
		if c.AdmitLarge != nil {
			err = c.AdmitLarge(request.Context())
		}
		if err == nil {
			body, err = io.ReadAll(io.MultiReader(bytes.NewReader(body), bounded))
		}
	}
	if err != nil {
		return nil, unreachable(request, err)
	}
	if len(body) > c.maxAnswerBytes() {
		return nil, c.tooLarge(request)
	}
	if response.StatusCode != http.StatusOK {
		return nil, statusError(request, response, body)
	}
	return body, nil
}

func (c *Client) tooLarge(request *http.Request) error {
	return note.Errorf(BadAnswer, "the answer from %s is over the limit of %d bytes; ask for less at a time",
		address(request), c.maxAnswerBytes())
}

// unreachable explains a failure of the network.
func unreachable(request *http.Request, err error) error {
	if ctx := request.Context(); ctx.Err() != nil {
		if err = context.Cause(ctx); !errors.Is(err, errSilent) {
			return err
		}
	} else if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	advice := "check the address and that the hub is running"
	if _, untrusted := errors.AsType[x509.UnknownAuthorityError](err); untrusted {
		advice = "if you trust its certificate, add it to the system's, or on Linux name its file in SSL_CERT_FILE"
	}
	return note.Errorf(note.Unavailable, "no answer from %s (%v); %s", address(request), err, advice)
}

// address names a request's target without any secret that its URL may hold.
func address(request *http.Request) string {
	return (&url.URL{Scheme: request.URL.Scheme, Host: request.URL.Host, Path: request.URL.Path}).String()
}
