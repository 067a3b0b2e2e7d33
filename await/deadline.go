package await

import (
	"context"
	"errors"
	"time"

	"github.com/kubeawait/kubeawait/clock"
)

func (w *wait) deadline() time.Time {
	if !w.overtime.ends.IsZero() {
		return w.overtime.ends
	}
	return w.began.Add(w.settings.Timeout)
}

// limit is a context that also ends at the wait's own deadline. The zero value is none.
type limit struct {
	ctx    context.Context
	timeUp <-chan struct{}
	at     time.Time
	cancel context.CancelFunc
}

// limited returns ctx, ending at the deadline. That moves in overtime, and may when the object is first read.
func (w *wait) limited(ctx context.Context) context.Context {
	if at := w.deadline(); !at.Equal(w.limit.at) {
		w.releaseLimit()
		ctx, cancel := clock.WithTimeout(ctx, w.client.clock, w.client.clock.Until(at))
		w.limit = limit{ctx, ctx.Done(), at, cancel}
	}
	return w.limit.ctx
}

func (w *wait) releaseLimit() {
	if w.limit.cancel != nil {
		w.limit.cancel()
	}
	w.limit = limit{}
}

// pastDeadline returns a context that ends after d, or when ctx is cancelled, but not at ctx's deadline.
func pastDeadline(ctx context.Context, c clock.Clock, d time.Duration) (context.Context, context.CancelFunc) {
	own, cancel := clock.WithTimeout(context.WithoutCancel(ctx), c, d)
	stop := context.AfterFunc(ctx, func() {
		if cancelled(ctx) {
			cancel()
		}
	})
	return own, func() { stop(); cancel() }
}

// earlierDeadline returns ctx's deadline, on the clock that gave now, if that comes before the other.
func earlierDeadline(ctx context.Context, now, other time.Time) time.Time {
	if left, ok := clock.Remaining(ctx); ok && now.Add(left).Before(other) {
		return now.Add(left)
	}
	return other
}

// cancelled reports whether ctx has ended, other than by its deadline.
func cancelled(ctx context.Context) bool {
	return ctx.Err() != nil && !errors.Is(ctx.Err(), context.DeadlineExceeded) && !errors.Is(context.Cause(ctx), context.DeadlineExceeded)
}
