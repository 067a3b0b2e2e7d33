// Package retry repeats API calls that failed with a transient error, with
// back-off on an injected clock.
package retry

import (
	"context"
	"errors"
	"time"

	"github.com/kubeawait/kubeawait/clock"
)

const (
	firstDelay = 100 * time.Millisecond
	maxDelay   = 2 * time.Second
)

// Delay returns how long to pause after the given number of failures in a row:
// 100 ms, doubling up to 2 s, or longer if err carries the server's Retry-After, up to a minute.
func Delay(failures int, err error) time.Duration {
	delay := min(firstDelay<<min(max(failures-1, 0), 8), maxDelay)
	return max(delay, retryAfter(err))
}

// Do calls try until it returns nil or an error that is not retriable, or until ctx
// ends. In that last case the error matches both ctx's cause and try's last error.
func Do(ctx context.Context, c clock.Clock, retriable func(error) bool, try func(context.Context) error) error {
	var last error
	for failures := 1; ; failures++ {
		err := try(ctx)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil && last != nil && isContextError(err):
			return &endedError{last, context.Cause(ctx)}
		case ctx.Err() != nil:
			return &endedError{err, context.Cause(ctx)}
		case !retriable(err):
			return err
		}
		last = err
		if cause := clock.Sleep(ctx, c, Delay(failures, err)); cause != nil {
			return &endedError{last, cause}
		}
	}
}

func isContextError(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// endedError prints as the last failure, which says more than "deadline exceeded".
type endedError struct{ last, cause error }

func (e *endedError) Error() string { return e.last.Error() }

func (e *endedError) Unwrap() []error {
	if isContextError(e.last) { // it may say "canceled" where the cause is a deadline
		return []error{e.cause}
	}
	return []error{e.last, e.cause}
}
