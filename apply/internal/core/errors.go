package core

import (
	"context"
	"errors"
	"fmt"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/text"
)

// Package apply documents these.
var (
	ErrRefused     error = &reason{"was refused", await.ErrFailed}
	ErrConflict    error = &reason{"has a field conflict", ErrRefused}
	ErrExists      error = &reason{"already exists", ErrRefused}
	ErrSchema      error = &reason{"was refused", ErrRefused}
	ErrDenied      error = &reason{"was refused", ErrRefused}
	ErrNoNamespace error = &reason{"was refused", ErrRefused}
	ErrUnknownKind error = &reason{"has an unknown kind", await.ErrInvalid}
	ErrOutdated    error = &reason{"is outdated", await.ErrNotReady}
)

type reason struct {
	text    string
	broader error
}

func (r *reason) Error() string { return r.text }
func (r *reason) Unwrap() error { return r.broader }

// Error says why a request did not succeed.
type Error struct {
	// Ref is the object concerned. It is zero if there is none.
	Ref await.Ref
	// Reason is one of package apply's Err variables, [await.ErrInvalid] (bad input),
	// [await.ErrUnobservable] (the cluster is unreachable, or forbids the request),
	// [await.ErrTimeout] or [context.Canceled].
	Reason  error
	Message string
	// Conflicts is set with ErrConflict. The message names them too, but suggests no remedy.
	Conflicts []Conflict
	// Uncertain says that a write was sent and not answered, so it may have been stored.
	Uncertain bool

	class Class
}

// Conflict is a field that another manager owns.
type Conflict struct {
	Manager string
	// Field is in the server's words: .spec.containers[name="app"].image.
	Field string
}

// Error returns the object, the reason and the message.
func (e *Error) Error() string {
	if e.Ref == (await.Ref{}) {
		return e.Message
	}
	what := fmt.Sprint(e.Reason)
	switch {
	case errors.Is(e.Reason, context.Canceled):
		what = "was not finished"
	case errors.Is(e.Reason, await.ErrUnobservable):
		what = "is out of reach"
	}
	return e.Ref.String() + " " + what + ": " + e.Message
}

// Unwrap returns the Reason. A timeout also matches [context.DeadlineExceeded].
func (e *Error) Unwrap() []error {
	if errors.Is(e.Reason, await.ErrTimeout) {
		return []error{e.Reason, context.DeadlineExceeded}
	}
	return []error{e.Reason}
}

// Class tells apart errors that have the same Reason. It is no part of the public API.
type Class int

// The classes of errors.
const (
	Forbidden        Class = iota + 1 // by RBAC
	FailedValidation                  // on the server
	Interrupted                       // by the end of the context
)

// New returns an error of the class.
func (c Class) New(reason error, message string) *Error {
	return &Error{Reason: reason, Message: message, class: c}
}

// Has reports whether an error is of the class.
func (c Class) Has(err error) bool {
	var e *Error
	return errors.As(err, &e) && e.class == c
}

// Invalid returns the error for bad input.
func Invalid(ref await.Ref, format string, args ...any) error {
	return &Error{Ref: ref, Reason: await.ErrInvalid, Message: secret.Redactor{}.Line(fmt.Sprintf(format, args...))}
}

// ContextError returns the error of a call whose context is over.
func ContextError(ctx context.Context) *Error {
	if errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		return Interrupted.New(await.ErrTimeout, "the deadline passed")
	}
	return Interrupted.New(context.Canceled, "cancelled")
}

// FirstFew lists up to five items, for a message.
func FirstFew(items []string) string { return text.List(items, 5) }
