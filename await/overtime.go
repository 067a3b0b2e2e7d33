package await

import (
	"context"
	"errors"
	"time"

	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/settings"
)

const (
	// oversleep is how late a wait may wake before its process counts as having been paused.
	oversleep = 500 * time.Millisecond
	// minOvertime is enough for a few reads.
	minOvertime = time.Second
)

// overtime is the last look of a wait whose process was paused past its deadline, as under a laptop's lid. All
// that it knows is then from before the pause.
type overtime struct {
	// resumed is when the wait last woke far too late. began and ends are zero unless the look has begun.
	resumed, began, ends time.Time
	// called is when the wait began, on the system's clock.
	called time.Time
}

// pause returns how much of a delay can be a pause of this wait. A deadline that had passed before the call is none, and nor is a fake clock's jump.
func (o *overtime) pause(late time.Duration) time.Duration {
	return min(late, clock.Real().Since(o.called))
}

func (o *overtime) noteWaking(due, now time.Time) {
	if o.pause(now.Sub(due)) > oversleep {
		o.resumed = now
	}
}

// withOvertime runs one phase of the wait, and runs it once more if a pause has made it miss the deadline.
func (w *wait) withOvertime(ctx context.Context, phase func(context.Context) *outcome) *outcome {
	defer w.releaseLimit()
	if w.overtime.began.IsZero() {
		out := phase(ctx)
		if out == nil || !w.startOvertime(ctx, out) {
			return out
		}
	}
	ctx, cancel := pastDeadline(ctx, w.client.clock, w.client.clock.Until(w.overtime.ends))
	defer cancel()
	return phase(ctx)
}

// hasLookedOnceMore reports whether overtime has brought reads of all that the verdict rests on, and asks for them.
// It goes on while only a hold delays the success.
func (w *wait) hasLookedOnceMore(out outcome, object watch.View, judged bool) bool {
	switch since := w.overtime.began; {
	case since.IsZero():
		return false
	case judged:
		return w.confirmer.ReadAll(object, since) && !out.held
	case object.ReadSince(since):
		return true
	}
	w.stream.RequestRead(w.overtime.began)
	return false
}

// startOvertime reports whether an outcome is a timeout that deserves a last look, and moves the deadline for that.
// The look takes no longer than the pause did, so a machine that is merely busy adds little.
func (w *wait) startOvertime(ctx context.Context, out *outcome) bool {
	now := w.client.clock.Now()
	late := w.overtime.pause(now.Sub(earlierDeadline(ctx, now, w.deadline())))
	timedOut := errors.Is(out.reason, ErrTimeout) || errors.Is(out.reason, ErrUnobservable) && late >= 0
	if !timedOut || late <= oversleep && now.Sub(w.overtime.resumed) >= minOvertime {
		return false
	}
	if w.confirmer != nil {
		w.confirmer.NoteLastRead(now)
	}
	w.overtime.began, w.overtime.ends = now, now.Add(min(max(late, minOvertime), settings.MaxOvertime))
	return true
}
