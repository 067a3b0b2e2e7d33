package await

import (
	"context"
	"errors"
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
	"github.com/kubeawait/kubeawait/internal/conventions"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/settings"
)

const forever = time.Duration(math.MaxInt64)

// Read checks whether an object is ready now. It opens no watch and never waits for a change. Where a wait would
// measure how long something lasts, Read uses the objects' timestamps, so a long crash loop is Failed. It retries only
// the requests for a container's log, for at most 3 s.
//
// The error is nil unless the input is invalid or the cluster could not be read. Call [Result.Err] to learn whether the
// object is ready. The state is Missing if the object or its kind does not exist, and Gone if an object with another UID
// has its name. If object has no resourceVersion, the live object's annotations apply.
func (c *Client) Read(ctx context.Context, object runtime.Object, options ...Option) (Result, error) {
	r, err := c.newRequest(object, options)
	reporter := c.newReporter(r)
	if err == nil {
		_, _, err = r.settings(nil, nil) // a bad option needs no request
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
	live, annotated := object.Copy(seen.Adopted, r.call.keepManagedFields), r.given
	reporter.hide(live)
	if r.given.GetResourceVersion() == "" {
		annotated = live
	}
	values, warnings, _ := r.settings(annotated, at.CRDAnnotations) // Read has checked the options
	reporter.warn(warnings...)

	if values.SkipCreate && values.SkipUpdate {
		return outcome{verdict: skipped(awaiters.Ready, "not awaited")}, live
	}
	s := snapshotOnce(r, values, live, reporter.began)
	s.NoStatusSubresource, s.Reports, s.ClusterNow = at.LacksStatus(), c.source.Reports(at), c.source.Cluster.Now()
	s.Timed, s.TimeUp = timers.ByTimestamps(s.ClusterNow), ctx.Done()
	reads := c.source.Hub.NewReads()
	look := func() outcome {
		s = related.Once(s, r.awaiter.Related, func(q watch.Query) watch.View { return reads.View(ctx, q) })
		return judgeOnce(r, values, s, 0)
	}
	// What lies beneath a custom resource takes many reads, and cannot spoil its success.
	s.Slow = resources.BuiltIn(at.Group)
	out := look()
	if out.verdict.Rule == conventions.NoSignal {
		c.source.Sample(ctx, at)
		s.Reports = c.source.Reports(at)
		out = look()
	}
	if out.reason != nil && !s.Slow {
		s.Slow = true
		out = look()
	}
	if reads.Err != nil && out.reason != nil {
		return unobservable(ctx, at, reads.Err), live
	}
	if errors.Is(out.reason, ErrFailed) {
		out.causes = c.causesWithOutput(ctx, out.verdict.Troubles, out.trouble, s, values.LogLines, reporter.redactor)
	}
	return out, live
}

// judgeOnce judges with no time to wait, and takes all trouble to have lasted at least so long.
func judgeOnce(r request, values settings.Values, s awaiters.Snapshot, lasted time.Duration) outcome {
	out := outcomeOf(judge.Readiness(r.rule(r.awaiter.Read, values), s))
	out.verdict, _ = timers.Held(out.verdict, s)
	if out.over() {
		return out
	}
	for _, trouble := range out.verdict.Troubles {
		lasted := lasted
		if !trouble.Since.IsZero() {
			trouble.Fatal, lasted = true, max(lasted, s.ClusterNow.Sub(trouble.Since))
		}
		if after, fatal := timers.FailsAfter(trouble, values); fatal && after <= lasted {
			return out.failed(&trouble)
		}
	}
	out.reason = ErrNotReady
	return out
}

// snapshotOnce returns the snapshot for a single look, without its timers and related objects.
func snapshotOnce(r request, values settings.Values, live *unstructured.Unstructured, now time.Time) awaiters.Snapshot {
	return awaiters.Snapshot{Live: live, Written: live, Previous: r.previous, Sent: r.sent, Settings: awaiters.Settings(values.Rule), Now: now, Began: now, Slow: true}
}
