package gqlhttp

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"net/http"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/notewire/notewire/note"
)

// Present turns any error into one for clients. Only a note.Error's own words
// leave the hub; the causes behind it go to the log.
func Present(err error) *gqlerror.Error {
	coded, ok := errors.AsType[*note.Error](err)
	switch {
	case ok && err.Error() != coded.Message:
		slog.Warn("a request failed", "code", coded.Code, "error", err)
	case ok:
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		coded = note.Errorf(note.Unavailable, "the request was cancelled or ran out of time; send it again")
	default:
		slog.Error("a request failed", "error", err)
		coded = note.Errorf(note.Internal, "the hub failed unexpectedly; its log has the cause")
	}
	extensions := map[string]any{"code": string(coded.Code)}
	if coded.Code.Retryable() {
		extensions["retryable"] = true
	}
	maps.Copy(extensions, coded.Details)
	return &gqlerror.Error{Message: coded.Message, Extensions: extensions}
}

// Failure returns the response that holds only this error.
func Failure(err error) *graphql.Response {
	return &graphql.Response{Errors: gqlerror.List{Present(err)}}
}

// StatusOf returns the HTTP status for an error that stops a request before it runs.
func StatusOf(err error) int {
	switch code := note.CodeOf(err); {
	case code == note.Unauthenticated:
		return http.StatusUnauthorized
	case code == note.Forbidden:
		return http.StatusForbidden
	case code == note.LimitExceeded:
		return http.StatusRequestEntityTooLarge
	case code == "", code.Retryable():
		return http.StatusServiceUnavailable
	}
	return http.StatusBadRequest
}
