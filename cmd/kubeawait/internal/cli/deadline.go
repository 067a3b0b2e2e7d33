package cli

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/attempt"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// These count from the deadline, and leave time to exit within 5 s of it.
const (
	// readerGrace is how long output may still wait for its reader. It follows an interruption too.
	readerGrace = 3 * time.Second
	// workGrace is how long the work has to explain a timeout and to clean up.
	workGrace = 4 * time.Second
)

var errWorkAbandoned = classified{errors.New("timed out, and the work did not stop in time to report on each object"), await.ErrTimeout}

// readUnlessDone is for a call that reads the named input. Opening or reading a pipe cannot be cancelled, and is left running if ctx ends first.
func readUnlessDone[T any](ctx context.Context, name string, read func() (T, error)) (none T, _ error) {
	try := attempt.Start(read)
	if !try.EndsBefore(ctx) {
		return none, classified{errors.New("timed out while reading " + name), ctx.Err()}
	}
	return try.Value, try.Err
}

// afterGrace returns a context that ends a while after ctx has. If the process was paused past the
// deadline, the waits look once more, and the grace grows by the time that they may take for that.
func afterGrace(ctx context.Context, c clock.Clock, grace time.Duration) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		left, _ := clock.Remaining(ctx)
		_ = clock.Sleep(later, c, grace+min(max(-left, 0), settings.MaxOvertime)) // cut short only by cancel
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
	report, err := attempt.Start(do).Result(overdue, nil)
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
	left := cmp.Or(timeout, settings.DefaultTimeout) - elapsed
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
