// Package clock is the library's only source of time. Every deadline, hold and
// back-off runs on a [Clock], so a test can skip ten minutes at once.
package clock

import (
	"context"
	"time"

	"github.com/jonboulle/clockwork"
)

// Clock tells the time and makes timers. A [clockwork.FakeClock] is one.
type Clock = clockwork.Clock

// Real returns the system's clock.
func Real() Clock { return clockwork.NewRealClock() }

// Sleep blocks until d has passed on c. If ctx ends first, it returns ctx's cause.
func Sleep(ctx context.Context, c Clock, d time.Duration) error {
	if d <= 0 || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	timer := c.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-timer.Chan():
		return nil
	}
}

// WithTimeout returns a context that ends once d has passed on c. Its
// [context.Cause] is then [context.DeadlineExceeded]; its Err is
// [context.Canceled], since a context's own deadline is always in real time.
func WithTimeout(ctx context.Context, c Clock, d time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	if d <= 0 {
		cancel(context.DeadlineExceeded)
		return ctx, func() {}
	}
	timer := c.AfterFunc(d, func() { cancel(context.DeadlineExceeded) })
	return ctx, func() {
		timer.Stop()
		cancel(context.Canceled)
	}
}

// Remaining returns the real time left until ctx's deadline, if it has one.
func Remaining(ctx context.Context) (time.Duration, bool) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return 0, false
	}
	return time.Until(deadline), true
}
