package cli

import (
	"context"
	"errors"
	"strconv"

	"github.com/kubeawait/kubeawait/await"
)

const (
	exitFailed      = 1
	exitChanges     = 1 // of diff, whose failures are exitUsage
	exitUsage       = 2
	exitTimeout     = 3
	exitUnreachable = 4
	exitInterrupted = 130
)

// exitStatus is an error that has been printed already. Any other error that a
// command returns is one of usage.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// classified gives an error of ours one of the library's reasons, and keeps its text.
type classified struct {
	error
	reason error
}

func (c classified) Unwrap() error { return c.reason }

func badInput(err error) error { return classified{err, await.ErrInvalid} }

func statusOf(err error) exitStatus {
	switch {
	case errors.Is(err, await.ErrInvalid):
		return exitUsage
	case errors.Is(err, await.ErrUnobservable):
		return exitUnreachable
	case errors.Is(err, await.ErrTimeout), errors.Is(err, context.DeadlineExceeded):
		return exitTimeout
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	}
	return exitFailed
}
