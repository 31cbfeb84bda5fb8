package client

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/notewire/notewire/note"
)

// BadAnswer is the code of an answer that breaks the protocol. No hub sends it.
const BadAnswer note.Code = "BAD_ANSWER"

const (
	// maxMessageRunes keeps a hostile error message from flooding a log.
	maxMessageRunes = 2000
	// Decoded, an error's extensions can take twenty times their size.
	maxExtensionBytes = 256 << 10
)

// answer is the envelope of a GraphQL response.
type answer struct {
	Data any `json:"data"`
	// An array, so that decoding drops all errors but the first.
	Errors [1]*struct {
		Message    string          `json:"message"`
		Extensions json.RawMessage `json:"extensions"`
	} `json:"errors"`
}

// firstError returns the first GraphQL error, or nil if there is none.
func (a *answer) firstError() *note.Error {
	first := a.Errors[0]
	if first == nil {
		return nil
	}
	var extensions map[string]any
	if len(first.Extensions) <= maxExtensionBytes {
		_ = json.Unmarshal(first.Extensions, &extensions) // Without them the error has no code.
	}
	code, _ := extensions["code"].(string)
	failure := note.Errorf(note.Code(code), "%.*s", maxMessageRunes, first.Message)
	for key, value := range extensions {
		if key != "code" {
			failure = failure.With(key, value)
		}
	}
	return failure
}

// decodeAnswer reads the body of a 200 response, or the data of a stream's event.
func decodeAnswer(request *http.Request, body []byte, result any) error {
	// Decoding fills the pointer that Data holds, and a null drops it.
	envelope := answer{Data: result}
	err := json.Unmarshal(body, &envelope)
	if failure := envelope.firstError(); failure != nil {
		if failure.Code == "" {
			failure.Code = BadAnswer
		}
		return failure
	}
	if err != nil {
		return badAnswer(request, "is not the expected JSON ("+err.Error()+")")
	}
	if root, ok := result.(interface{ empty() bool }); envelope.Data == nil || ok && root.empty() {
		return badAnswer(request, "has no data")
	}
	return nil
}

// PassedLimit reports whether a call went past the limit that this flag of the hub sets.
func PassedLimit(err error, flag string) bool {
	failure, ok := errors.AsType[*note.Error](err)
	return ok && failure.Code == note.LimitExceeded && failure.Details["limit"] == flag
}

func badAnswer(request *http.Request, fault string) error {
	return note.Errorf(BadAnswer, "the answer from %s %.200s; check that this is the address of a Notewire hub", address(request), fault)
}

// statusError explains any status but 200, in the hub's own words if it was the
// hub that answered and not a proxy.
func statusError(request *http.Request, response *http.Response, body []byte) error {
	status, code := response.StatusCode, codeOfStatus(response.StatusCode)
	if status >= 300 && status < 400 {
		return note.Errorf(code, "%s redirects to %.200q, and redirects are not followed; use the hub's own address",
			address(request), response.Header.Get("Location"))
	}
	var envelope answer
	if json.Unmarshal(body, &envelope) == nil && envelope.Errors[0] != nil {
		failure := envelope.firstError()
		if failure.Code == "" || status >= 500 && !failure.Code.Retryable() {
			failure.Code = code
		}
		return failure
	}
	advice := "check that this is the address of a Notewire hub, and any proxy before it"
	if code == note.Unavailable {
		advice = "try again later"
	}
	return note.Errorf(code, "%s answered %d %s; %s", address(request), status, http.StatusText(status), advice)
}

func codeOfStatus(status int) note.Code {
	switch {
	case status == http.StatusUnauthorized:
		return note.Unauthenticated
	case status == http.StatusForbidden:
		return note.Forbidden
	case status == http.StatusRequestEntityTooLarge:
		return note.LimitExceeded
	case status >= 500, status == http.StatusTooManyRequests, status == http.StatusRequestTimeout:
		return note.Unavailable
	default:
		return BadAnswer
	}
}
