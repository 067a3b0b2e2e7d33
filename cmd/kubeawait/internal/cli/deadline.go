package cli

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// These count from the deadline, and leave time to exit within 5 s of it.
const (
	// readerGrace is how long output may still wait for its reader. It follows an interruption too.
	readerGrace = 3 * time.Second
	// workGrace is how long the work has to explain a timeout and to clean up.
	workGrace = 4 * time.Second
)

// longestLastLook is how long a wait may go on after a pause.
const longestLastLook = 12 * time.Second

var errWorkAbandoned = classified{errors.New("timed out, and the work did not stop in time to report on each object"), await.ErrTimeout}

// unlessDone returns what a call returns, or ctx's error if that ends first. It is for
// what cannot be cancelled, such as opening or reading a pipe, and leaves that running.
func unlessDone[T any](ctx context.Context, call func() (T, error)) (T, error) {
	var value, none T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// readUnlessDone is [unlessDone] for a call that reads the named input.
func readUnlessDone[T any](ctx context.Context, name string, read func() (T, error)) (T, error) {
	value, err := unlessDone(ctx, read)
	if err != nil && errors.Is(err, ctx.Err()) {
		err = classified{errors.New("timed out while reading " + name), err}
	}
	return value, err
}

// afterGrace returns a context that ends a while after ctx has. If the process was paused past the
// deadline, the waits look once more, and the grace grows by the time that they may take for that.
func afterGrace(ctx context.Context, c clock.Clock, grace time.Duration) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		left, _ := clock.Remaining(ctx)
		_ = clock.Sleep(later, c, grace+min(max(-left, 0), longestLastLook)) // cut short only by cancel
		cancel()
	})
	return later, func() {
		stop()
		cancel()
	}
}

// workUntilDeadline abandons work that outlasts ctx's deadline. An interruption does not hurry it.
func workUntilDeadline(ctx context.Context, c clock.Clock, do func() (apply.Report, error)) (apply.Report, error) {
	deadline, hasDeadline := ctx.Deadline()
	if !hasDeadline {
		return do()
	}
	due, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()
	overdue, cancel := afterGrace(due, c, workGrace)
	defer cancel()
	report, err := unlessDone(overdue, do)
	if overdue.Err() != nil && errors.Is(err, context.Canceled) {
		err = errWorkAbandoned
	}
	return report, err
}

// outputLimit says when a stream stops waiting for its reader: a moment after the deadline, or an interruption.
type outputLimit struct {
	timeUp <-chan struct{}
	// expire makes the present the deadline.
	expire, release context.CancelFunc
}

func newOutputLimit(ctx context.Context, c clock.Clock) outputLimit {
	ctx, expire := context.WithCancel(ctx)
	later, release := afterGrace(ctx, c, readerGrace)
	return outputLimit{later.Done(), expire, func() {
		release()
		expire()
	}}
}

// limitOutput is for a command without --timeout whose work has ended. An object's timeout then stands in for the deadline.
// Only results wait without limit if none was set or reached, since a person may be reading them in a pager.
func (s *session) limitOutput(stdout, stderr outputLimit, elapsed time.Duration, outcome error) (stop func() bool) {
	timeout, timedOut := timeoutIn(s.settings), outcome != nil && statusOf(outcome) == exitTimeout
	defaults, _ := settings.Parse(settings.Layers{}) // nothing is given that could be wrong
	left := cmp.Or(timeout, defaults.Timeout) - elapsed
	if timedOut {
		left = 0
	}
	return s.connection.host.Clock.AfterFunc(left, func() {
		stderr.expire()
		if timeout > 0 || timedOut {
			stdout.expire()
		}
	}).Stop
}
