package await

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/kubeawait/kubeawait/await/internal/diagnose"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/secret"
)

const (
	diagnosisTime = 3 * time.Second
	// evidenceTime is the part of it that related objects and events may take. The rest is for logs.
	evidenceTime = 1500 * time.Millisecond
)

// causesOf gives the causes of an outcome from what is known already, with no request.
func causesOf(out outcome, s awaiters.Snapshot) []awaiters.Cause {
	if out.reason == nil || out.causes != nil {
		return out.causes
	}
	return diagnose.WithoutOutput(diagnose.Causes(out.verdict.Troubles, out.trouble, s))
}

// diagnose finds the causes of an outcome. For a failure or a timeout it looks
// further, on a context of its own, since the caller's may have expired.
func (w *wait) diagnose(ctx context.Context, out *outcome) []awaiters.Cause {
	exists := w.judged.Live != nil && out.verdict.State != awaiters.Missing
	if !exists || !errors.Is(out.reason, ErrFailed) && !errors.Is(out.reason, ErrTimeout) {
		return causesOf(*out, w.judged)
	}
	own, cancel := pastDeadline(ctx, w.client.clock, diagnosisTime)
	defer cancel()

	// A failure that the object reports itself may arrive before the changes of its pods.
	upToDate := out.trouble != nil || errors.Is(out.reason, ErrTimeout)
	troubles, s := w.gatherEvidence(own, upToDate)
	if out.trouble != nil && !slices.ContainsFunc(troubles, func(t awaiters.Trouble) bool { return t.Key == out.trouble.Key }) {
		troubles = append(troubles, *out.trouble)
	}
	if len(troubles) == 0 {
		troubles = out.verdict.Troubles
	}
	causes, warnings := w.client.output.Add(own, diagnose.Causes(troubles, out.trouble, s), s, w.settings.LogLines, w.reporter.redactor)
	w.reporter.warn(warnings...)
	return w.saved.Restore(own, causes, s, w.settings.LogLines)
}

// saveOutput reads in the background what the containers have printed whose pods may not outlast the wait.
func (w *wait) saveOutput(ctx context.Context, v awaiters.Verdict, s awaiters.Snapshot) {
	if len(v.Troubles) == 0 {
		return
	}
	seen, lines, redactor := s, w.settings.LogLines, w.reporter.redactor // only now does a snapshot go to the heap
	w.saved.Update(ctx, v.Troubles, s.Now, func(ctx context.Context, troubles []awaiters.Trouble) []awaiters.Cause {
		return w.client.causesWithOutput(ctx, troubles, nil, seen, lines, redactor)
	})
}

// causesWithOutput gives the causes of troubles with their logs, and with no events.
func (c *Client) causesWithOutput(ctx context.Context, troubles []awaiters.Trouble, final *awaiters.Trouble, s awaiters.Snapshot,
	lines int, redactor secret.Redactor,
) []awaiters.Cause {
	ctx, cancel := clock.WithTimeout(ctx, c.clock, diagnosisTime)
	defer cancel()
	causes, _ := c.output.Add(ctx, diagnose.Causes(troubles, final, awaiters.Snapshot{}), s, lines, redactor)
	return causes
}

// gatherEvidence watches all that could explain the outcome until it has arrived, and returns
// the troubles that it shows. The verdict stays as it is.
func (w *wait) gatherEvidence(ctx context.Context, upToDate bool) ([]awaiters.Trouble, awaiters.Snapshot) {
	began := w.client.clock.Now()
	ctx, cancel := clock.WithTimeout(ctx, w.client.clock, evidenceTime)
	defer cancel()
	w.limit.timeUp = ctx.Done()
	for {
		w.related.WatchAll()
		latest, s, _ := w.judge()
		upToDate = upToDate || w.confirmer.ReadAll(w.stream.View(), began)
		if upToDate && !w.related.Pending() || ctx.Err() != nil {
			return latest.verdict.Troubles, s
		}
		select {
		case <-w.changed.object:
		case <-w.changed.replicaSets:
		case <-w.changed.pods:
		case <-w.changed.others:
		case <-ctx.Done():
		}
	}
}
