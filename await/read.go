package await

import (
	"context"
	"math"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/await/internal/judge"
	"github.com/kubeawait/kubeawait/await/internal/object"
	"github.com/kubeawait/kubeawait/await/internal/related"
	"github.com/kubeawait/kubeawait/await/internal/timers"
	"github.com/kubeawait/kubeawait/await/internal/tracker"
	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/settings"
)

const forever = time.Duration(math.MaxInt64)

// Read takes one look at an object. It opens no watch, retries nothing and never
// waits for a change; what a wait would time, it judges by the objects' timestamps.
//
// The error is nil unless the input is invalid or the cluster could not be seen:
// whether the object is ready, [Result.Err] says. The state is Missing if the object
// or its kind does not exist, and Gone if the given UID has been replaced by another.
// If object has no resourceVersion, the live object's annotations apply.
func (c *Client) Read(ctx context.Context, object runtime.Object, options ...Option) (Result, error) {
	r, err := c.newRequest(object, options)
	reporter := c.newReporter(r)
	if err == nil {
		_, err = r.settings(r.given, nil)
	}
	if err != nil {
		return reporter.refuse(err, r.given)
	}
	out, live := c.read(logr.NewContext(ctx, c.log), r, reporter)
	result, err := reporter.finish(out, causesOf(out, awaiters.Snapshot{}), live, c.clock.Now())
	if err != nil && result.err.isAboutTheObject() {
		return result, nil
	}
	return result, err
}

// read also returns the last version of the object that is known.
func (c *Client) read(ctx context.Context, r request, reporter *reporter) (outcome, *unstructured.Unstructured) {
	at, err := c.source.Locate(ctx, r.given, tracker.Options{AnyVersion: true})
	reporter.locate(at)
	seen := tracker.Observation{Err: err}
	if err == nil {
		seen = c.source.Read(ctx, r.given, at)
	}
	switch {
	case meta.IsNoMatchError(err):
		return outcome{reason: ErrGone, verdict: awaiters.Verdict{State: awaiters.Missing, Message: tracker.NotServed}}, r.given
	case seen.Err != nil:
		return unobservable(ctx, at, seen.Err), r.given
	case seen.Absent != nil:
		return outcome{reason: ErrGone, verdict: *seen.Absent}, r.given
	}
	live, annotated := object.Copy(seen.Adopted), r.given
	reporter.hide(live)
	if r.given.GetResourceVersion() == "" {
		annotated = live
	}
	values, err := r.settings(annotated, at.CRDAnnotations)
	if err != nil {
		return invalidInput(err), live
	}

	var failure error
	views := map[watch.Key]watch.View{}
	s := awaiters.Snapshot{Live: live, NoStatusSubresource: at.LacksStatus(), Now: reporter.began, Timed: timedByTimestamps(reporter.began)}
	out := judgeOnce(r, values, s, 0, func(q watch.Query) watch.View {
		view, ok := views[q.Key()]
		if !ok {
			view = c.source.Hub.Look(ctx, q)
			views[q.Key()] = view
		}
		if view.Err != nil && !view.Hidden() {
			failure = view.Err
		}
		return view
	})
	if failure != nil && out.reason != nil {
		return unobservable(ctx, at, failure), live
	}
	return out, live
}

func timedByTimestamps(now time.Time) func(awaiters.Hold) (time.Duration, bool) {
	return func(h awaiters.Hold) (time.Duration, bool) {
		if h.Since.IsZero() {
			return h.For, false
		}
		return now.Sub(h.Since), false
	}
}

// Judge gives the verdict that a wait would reach on a saved object if its status
// never changed. It needs no cluster, and so sees no pods. An object that gives no
// signal at all is ready, unconfirmed. The error is nil unless the input is invalid:
// whether the object is ready, [Result.Err] says.
func Judge(object runtime.Object, options ...Option) (Result, error) {
	r, err := newRequest(awaiters.Default(), object, newCall(options))
	reporter := newReporter(r, clock.Real(), Connection{})
	reporter.offline = true
	var values settings.Values
	if err == nil {
		values, err = r.settings(r.given, nil)
	}
	if err != nil {
		return reporter.refuse(err, r.given)
	}
	s := awaiters.Snapshot{Live: r.given, Now: reporter.began, Timed: func(awaiters.Hold) (time.Duration, bool) { return forever, false }}
	out := judgeOnce(r, values, s, forever, func(watch.Query) watch.View { return watch.View{Refused: true} })
	result, _ := reporter.finish(out, causesOf(out, awaiters.Snapshot{}), r.given, reporter.began)
	return result, nil
}

// judgeOnce judges with no time to wait. It completes the snapshot, and takes all trouble to have lasted so long.
func judgeOnce(r request, values settings.Values, s awaiters.Snapshot, lasted time.Duration, view func(watch.Query) watch.View) outcome {
	if values.SkipCreate && values.SkipUpdate {
		return outcome{verdict: skipped(awaiters.Ready, "not awaited")}
	}
	s.Written, s.Previous, s.Settings, s.Began, s.Slow = s.Live, r.previous, awaiters.Settings(values.Rule), s.Now, true
	s = related.Once(s, r.awaiter.Related, view)
	out := outcomeOf(judge.Readiness(r.rule(r.awaiter.Read, values), s))
	out.verdict, _ = timers.Held(out.verdict, s)
	if out.over() {
		return out
	}
	for _, trouble := range out.verdict.Troubles {
		if after, fatal := timers.FailsAfter(trouble, values); fatal && after <= lasted {
			return out.failed(&trouble)
		}
	}
	out.reason = ErrNotReady
	return out
}
