package apply

import (
	"context"
	"errors"
	"fmt"

	"github.com/kubeawait/kubeawait/await"
)

// Each of these also matches, in [errors.Is], the broader error that it names.
var (
	// ErrRefused means that the server turned the request down: a misspelt or
	// immutable field, an admission rule, a missing namespace. It is an [await.ErrFailed].
	ErrRefused error = &reason{"was refused", await.ErrFailed}
	// ErrConflict means that other managers own fields that the write would change.
	// [Error.Conflicts] lists them. It is an [ErrRefused].
	ErrConflict error = &reason{"has a field conflict", ErrRefused}
	// ErrExists means that [WriteOptions.Create] met a stranger's object. It is an [ErrRefused].
	ErrExists error = &reason{"already exists", ErrRefused}
	// ErrUnknownKind means that the cluster does not serve the kind. It is an [await.ErrInvalid].
	ErrUnknownKind error = &reason{"has an unknown kind", await.ErrInvalid}
	// ErrOutdated means that the cluster does not hold what was asked for. It is an [await.ErrNotReady].
	ErrOutdated error = &reason{"is outdated", await.ErrNotReady}
)

type reason struct {
	text    string
	broader error
}

func (r *reason) Error() string { return r.text }
func (r *reason) Unwrap() error { return r.broader }

// Error says why a request did not succeed. Its text is one line, safe to print and to store.
type Error struct {
	// Ref is the object concerned. It is zero if there is none.
	Ref await.Ref
	// Reason is one of this package's Err variables, [await.ErrInvalid] (bad input),
	// [await.ErrUnobservable] (the cluster is unreachable, or forbids the request),
	// [await.ErrTimeout] or [context.Canceled].
	Reason  error
	Message string
	// Conflicts is set with [ErrConflict]. The message names them too, but no way out.
	Conflicts []Conflict
	// Uncertain says that a write was sent and not answered, so it may have been stored.
	Uncertain bool

	invalid   bool // the server's validation refused the object
	forbidden bool // the role lacks the right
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

// isForbidden reports whether a request failed because the role lacks the right.
func isForbidden(err error) bool {
	var e *Error
	return errors.As(err, &e) && e.forbidden
}
