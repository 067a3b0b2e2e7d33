package await

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/await/internal/dependents"
	"github.com/kubeawait/kubeawait/await/internal/judge"
	"github.com/kubeawait/kubeawait/await/internal/neighbours"
	"github.com/kubeawait/kubeawait/await/internal/timers"
	"github.com/kubeawait/kubeawait/await/internal/tracker"
	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
)

// loop is the one loop: observe, judge, time, wait. It judges the whole current snapshot after each
// signal, never an event. So no change is lost, a slow reader skips to the newest state, and the order
// of the watches cannot change the verdict.
//
// A wait spends its life here. Large values stay out of this frame and those above it, which halves its stack.
func (w *wait) loop(ctx context.Context) (out *outcome) {
	var due time.Time
	for {
		w.changed.drain() // this look covers all that has been signalled
		w.client.deep(func() { out, due = w.look(ctx) })
		if out != nil {
			return out
		}
		timer := w.client.clock.NewTimer(w.client.clock.Until(due))
		select {
		case <-w.changed.object:
		case <-w.changed.replicaSets:
			w.linger(ctx, due)
		case <-w.changed.pods:
			w.linger(ctx, due)
		case <-w.changed.others:
			w.linger(ctx, due)
		case <-w.neighbour.Changed():
		case <-timer.Chan():
		case <-ctx.Done():
		}
		timer.Stop()
		w.overtime.noteWaking(due, w.client.clock.Now())
	}
}

// look observes, judges and times. It returns the outcome if the wait is over, and otherwise when to look again.
func (w *wait) look(ctx context.Context) (*outcome, time.Time) {
	seen := w.tracker.Observe(w.limited(ctx))
	out, judgeable := w.interpret(ctx, seen)
	var watchesDue, timersDue time.Time
	if judgeable {
		out, w.judged, watchesDue = w.judgeWithEvidence(w.limited(ctx))
		out, timersDue = w.applyTimers(out, w.judged, seen.View)
	}

	now := w.client.clock.Now()
	if out.over() {
		return ptr.To(out), now
	}
	if ctx.Err() != nil || !now.Before(w.deadline()) || w.hasLookedOnceMore(out, seen.View, judgeable) {
		return ptr.To(w.expired(ctx, out.verdict)), now
	}
	w.reporter.report(out.verdict, w.judged)
	w.saveOutput(ctx, out.verdict, w.judged)
	readsDue := w.confirmer.BeforeDeadline(seen.View, w.began, earlierDeadline(ctx, now, w.deadline()), now)
	w.underWay = len(out.verdict.Troubles) == 0 && (out.verdict.Done < out.verdict.Total || out.verdict.State == awaiters.Unobserved)
	w.rest(ctx)
	return nil, wake.First(w.deadline(), seen.Wake, watchesDue, timersDue, readsDue)
}

// interpret says whether the observation leaves an object for the rule to judge, or else what it means.
func (w *wait) interpret(ctx context.Context, seen tracker.Observation) (out outcome, judgeable bool) {
	if seen.View.Polled {
		w.reporter.warn("no right to watch " + w.at.Resource.Resource + ": polling instead")
	}
	if seen.Adopted != nil { // the wait starts afresh, on this object
		w.timers, w.stall = timers.Timers{}, timers.Stall{}
		w.related.Reset()
		w.confirmer.Withdraw()
		w.reporter.hide(seen.Adopted)
		_ = w.configure(seen.Adopted) // newWait has checked the options
	}
	switch {
	case seen.Err != nil:
		return unobservable(ctx, w.at, seen.Err), false
	case seen.Absent == nil && w.op.skips(w.settings):
		return outcome{verdict: w.op.skipped}, false
	case seen.Absent == nil:
		return outcome{}, true
	}

	w.neighbour.Leave()
	if seen.Deleted && w.op.track.NeedsLastState { // work that has finished counts all the same
		last, _, _ := w.judge()
		if v, ended := judge.Outcome(last.verdict); ended {
			return outcomeOf(v, judge.None), false
		}
	}
	if seen.Absent.State == awaiters.Gone {
		return w.op.gone(seen.Absent.Message), false
	}
	return outcome{verdict: *seen.Absent}, false
}

// judgeWithEvidence is judge, again if the object's silence leaves the question whether its kind reports.
func (w *wait) judgeWithEvidence(ctx context.Context) (outcome, awaiters.Snapshot, time.Time) {
	source := w.client.source
	out, s, next := w.judge()
	if out.restsOnSilence() {
		source.Sample(ctx, w.at)
		if source.Reports(w.at) != s.Reports {
			out, s, next = w.judge()
		}
	}
	source.NoteStatus(w.at, s.Live)
	return out, s, next
}

// judge runs the rule on what the watches hold, and once more if its verdict names more to watch.
// It also returns when the choice of watches may next change.
func (w *wait) judge() (out outcome, s awaiters.Snapshot, next time.Time) {
	for range 2 {
		s = w.related.Sync(w.snapshot())
		out = w.op.judge(w.settings, s)
		more, due := w.related.Follow(out.verdict, s)
		next = due
		if !more {
			break
		}
	}
	dependents.Note(w.lineage, s)
	w.reporter.warn(w.related.Warnings(s.Live.GetKind())...)
	return out, s, next
}

// applyTimers lets holds delay a success, and lets trouble that has lasted fail the wait. Either verdict rests on
// time, and so needs a confirming read. It also returns when time alone may next change the outcome.
func (w *wait) applyTimers(out outcome, s awaiters.Snapshot, object watch.View) (outcome, time.Time) {
	if _, rested := timers.FirstDelaying(out.verdict); rested && errors.Is(out.reason, ErrFailed) {
		return w.confirmFailure(out, s, object)
	}
	if out.reason != nil {
		return out, time.Time{}
	}
	due, next := w.timers.Track(out.verdict, w.settings, s.Now)
	v, held := timers.Held(out.verdict, s)
	out.held, out.verdict = out.verdict.State == awaiters.Ready, v
	if out.over() {
		if hold, rested := timers.FirstDelaying(v); rested && !w.confirmer.Success(object, s.Now) {
			out.verdict.State, out.verdict.Message = awaiters.Progressing, hold.Message
		}
		return out, next
	}

	progressed := w.stall.Track(v, s)
	decision := w.neighbour.Decide(neighbours.Look{
		Verdict: v, Due: due, Impatient: w.settings.FailAfter != nil, Progressed: wake.Last(progressed, w.timers.LastHoldEnds(v)), Now: s.Now,
		ReadSince: func(t time.Time) bool { return w.confirmer.ReadAll(object, t) },
	})
	w.reporter.warn(decision.Warnings...)
	failure, failing := out.failed(decision.Final), decision.Final != nil
	if limit := w.settings.StallTimeout; limit > 0 && !failing {
		stallsAt := progressed.Add(limit)
		next = wake.First(next, wake.At(s.Now, stallsAt))
		failure.headline, failing = fmt.Sprintf("nothing has progressed for %s", limit), !held && !s.Now.Before(stallsAt)
	}
	if !failing {
		w.confirmer.Withdraw()
		return out, wake.First(next, decision.Wake)
	}
	confirmed, askAgain := w.confirmer.Failure(object, s.Now)
	if confirmed {
		return failure, time.Time{}
	}
	return out, wake.First(next, decision.Wake, askAgain)
}

// confirmFailure is for a status that counts as a failure because no other has followed it.
func (w *wait) confirmFailure(out outcome, s awaiters.Snapshot, object watch.View) (outcome, time.Time) {
	confirmed, askAgain := w.confirmer.Failure(object, s.Now)
	if !confirmed {
		out.reason, out.verdict.State = nil, awaiters.Progressing
	}
	return out, askAgain
}
