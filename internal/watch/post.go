package watch

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/notewire/notewire/internal/store"
)

const (
	callTimeout = 15 * time.Second
	// So much of an answer is read, to keep its connection.
	maxAnswerBytes = 64 << 10
)

var errGone = errors.New("the receiver answered HTTP 410, which asks for no more calls")

func newClient() *http.Client {
	return &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
			MaxIdleConnsPerHost: callsPerWebhook, IdleConnTimeout: time.Minute, MaxResponseHeaderBytes: maxAnswerBytes,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       callTimeout,
	}
}

// post makes one signed call. A watch's owner gets to read the error, so it has
// nothing of the URL or of what the receiver said.
func (s *Service) post(ctx context.Context, hook *store.Webhook, id string, m message) error {
	request, err := signedRequest(ctx, hook, id, m)
	if err != nil {
		return errors.New("the call could not be made; register the webhook again")
	}
	answer, err := s.client.Do(request)
	if err != nil {
		return explain(err)
	}
	defer answer.Body.Close()
	_, _ = io.CopyN(io.Discard, answer.Body, maxAnswerBytes) // The status is all that counts.
	switch status := answer.StatusCode; {
	case status/100 == 2:
		return nil
	case status/100 == 3:
		return fmt.Errorf("the receiver answered HTTP %d, and redirects are not followed", status)
	case status == http.StatusGone:
		return errGone
	default:
		return fmt.Errorf("the receiver answered HTTP %d", status)
	}
}

func signedRequest(ctx context.Context, hook *store.Webhook, id string, m message) (*http.Request, error) {
	body, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	signer, err := standardwebhooks.NewWebhook(hook.Secret)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := signer.Sign(id, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Notewire")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}

func explain(err error) error {
	if os.IsTimeout(err) {
		return fmt.Errorf("the receiver did not answer within %s", callTimeout)
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("the receiver's host name was not found")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("the receiver's TLS certificate is not trusted")
	}
	if cause, ok := errors.AsType[*os.SyscallError](err); ok {
		return fmt.Errorf("the receiver could not be reached: %w", cause.Err)
	}
	return errors.New("the receiver gave no valid HTTP answer")
}
