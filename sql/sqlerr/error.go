// Package sqlerr is the error that reaches a client: a SQLSTATE, a message, and where the statement went wrong.
package sqlerr

import (
	"context"
	"errors"
	"fmt"
)

// Error is a failure or a notice as PostgreSQL would report it.
type Error struct {
	Code    Code
	Message string
	Detail  string
	Hint    string
	// Position is a 1-based byte offset into the statement's text, or 0.
	Position int
	// Context says what was being done, such as which line of a COPY was read.
	Context string
	// Schema, Table, Column and Constraint name what a write violated.
	Schema, Table, Column, Constraint string
	// Routine is the server routine that some drivers key a retry on.
	Routine string
	cause   error
}

// New returns an error with a formatted message. A %w verb records the cause.
func New(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

// Unsupported refuses a construct by name, for example Unsupported("TABLESAMPLE").
func Unsupported(format string, args ...any) *Error {
	return New(FeatureNotSupported, "%s is not supported", fmt.Sprintf(format, args...))
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the cause, if one was recorded.
func (e *Error) Unwrap() error { return e.cause }

// WithDetail returns a copy with the detail set.
func (e *Error) WithDetail(format string, args ...any) *Error {
	c := *e
	c.Detail = fmt.Sprintf(format, args...)
	return &c
}

// WithHint returns a copy with the hint set.
func (e *Error) WithHint(format string, args ...any) *Error {
	c := *e
	c.Hint = fmt.Sprintf(format, args...)
	return &c
}

// At returns a copy that points at a position, unless the error already has one.
func (e *Error) At(position int) *Error {
	if e.Position != 0 || position <= 0 {
		return e
	}
	c := *e
	c.Position = position
	return &c
}

// From returns the Error inside err. Cancellation becomes 57014, and anything else XX000.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return &Error{Code: QueryCanceled, Message: "canceling statement due to user request", cause: err}
	}
	return &Error{Code: InternalError, Message: err.Error(), cause: err}
}

// Is reports whether err carries the code.
func Is(err error, code Code) bool { return err != nil && From(err).Code == code }

// Recover turns a panic into an internal error that names what was running. It must be deferred.
// A panic with an *Error becomes that error.
func Recover(err *error, what string) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		*err = New(InternalError, "%s failed: %v", what, r)
	}
}

// WithoutCause returns a copy that wraps no other error.
func (e *Error) WithoutCause() *Error {
	c := *e
	c.cause = nil
	return &c
}

// Class returns the first two characters, which tell the kind of failure.
func (c Code) Class() string { return string(c[:min(len(c), 2)]) }
