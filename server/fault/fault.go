// Package fault makes the errors that a caller can act on. Each names the cause and the next step.
package fault

import (
	"context"
	"errors"
	"fmt"

	"connectrpc.com/connect"
)

type fault struct {
	error
	code connect.Code
}

func (f fault) Unwrap() error { return f.error }

// Invalid reports a request that is wrong whatever the server's state.
func Invalid(format string, args ...any) error {
	return fault{fmt.Errorf(format, args...), connect.CodeInvalidArgument}
}

// NotFound reports a name that matches nothing.
func NotFound(format string, args ...any) error {
	return fault{fmt.Errorf(format, args...), connect.CodeNotFound}
}

// Refused reports a request that cannot be met as things stand.
func Refused(format string, args ...any) error {
	return fault{fmt.Errorf(format, args...), connect.CodeFailedPrecondition}
}

// Denied reports a caller that lacks a right.
func Denied(format string, args ...any) error {
	return fault{fmt.Errorf(format, args...), connect.CodePermissionDenied}
}

// Exhausted reports a limit that has been reached.
func Exhausted(format string, args ...any) error {
	return fault{fmt.Errorf(format, args...), connect.CodeResourceExhausted}
}

// Code gives the RPC code for any error.
func Code(err error) connect.Code {
	if known, ok := errors.AsType[fault](err); ok {
		return known.code
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return connect.CodeDeadlineExceeded
	case errors.Is(err, context.Canceled):
		return connect.CodeCanceled
	default:
		return connect.CodeInternal
	}
}
