// Package casefile holds what an investigation keeps and hands back: where each
// answer came from, the thoughts that led from one to the next, and errors that
// say which kind of failure happened.
package casefile

import (
	"errors"
	"fmt"
)

// Code classifies a failure, so that callers never have to read its message.
type Code string

// The codes of every tool and command.
const (
	InvalidInput  Code = "invalid_input"
	NotFound      Code = "not_found"
	Unavailable   Code = "unavailable"
	RateLimited   Code = "rate_limited"
	NotConfigured Code = "not_configured"
	TooLarge      Code = "too_large"
	Internal      Code = "internal"
)

// Error is a failure whose message is safe to show: what happened and what to try.
type Error struct {
	Code    Code
	Message string
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an Error with the given code and formatted message.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of err: "" for nil, and Internal when it carries none.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return Internal
}
