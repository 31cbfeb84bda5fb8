package note

import (
	"errors"
	"fmt"
)

// Code is the stable name of a kind of error. Clients get it as extensions.code.
type Code string

// The catalogue of error codes. docs/errors.md explains each.
const (
	BadInput        Code = "BAD_INPUT"
	BadPath         Code = "BAD_PATH"
	BadCursor       Code = "BAD_CURSOR"
	NotFound        Code = "NOT_FOUND"
	AlreadyExists   Code = "ALREADY_EXISTS"
	Conflict        Code = "CONFLICT"
	PathConflict    Code = "PATH_CONFLICT"
	PatchMismatch   Code = "PATCH_MISMATCH"
	SchemaViolation Code = "SCHEMA_VIOLATION"
	Unauthenticated Code = "UNAUTHENTICATED"
	Forbidden       Code = "FORBIDDEN"
	LimitExceeded   Code = "LIMIT_EXCEEDED"
	TooManyStreams  Code = "TOO_MANY_STREAMS"
	Unavailable     Code = "UNAVAILABLE"
	DiskFull        Code = "DISK_FULL"
	KbRefused       Code = "KB_REFUSED"
	KbUnavailable   Code = "KB_UNAVAILABLE"
	KbInvalid       Code = "KB_INVALID"
	Internal        Code = "INTERNAL"
)

// Retryable reports whether the same call may succeed later.
func (c Code) Retryable() bool {
	return c == Unavailable || c == KbUnavailable || c == TooManyStreams || c == DiskFull
}

// Error is a failure that is safe to show to the caller.
type Error struct {
	Code    Code
	Message string
	Details map[string]any
}

// Errorf makes an Error. Its message should say what to do next.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// With adds a detail that clients get beside the code.
func (e *Error) With(key string, value any) *Error {
	if e.Details == nil {
		e.Details = map[string]any{}
	}
	e.Details[key] = value
	return e
}

// CodeOf returns the code of the Error in err's chain, or "" if there is none.
func CodeOf(err error) Code {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return ""
}

// Missing is the error for a note that is absent, or that the caller may not see.
func Missing(path string) *Error {
	return Errorf(NotFound, "there is no note at %q; check the path and its letter case", path).With("path", path)
}
