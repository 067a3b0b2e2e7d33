package await

import (
	"cmp"
	"context"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/await/internal/dependents"
	"github.com/kubeawait/kubeawait/await/internal/diagnose"
	"github.com/kubeawait/kubeawait/await/internal/neighbours"
	"github.com/kubeawait/kubeawait/await/internal/object"
	"github.com/kubeawait/kubeawait/await/internal/related"
	"github.com/kubeawait/kubeawait/await/internal/timers"
	"github.com/kubeawait/kubeawait/await/internal/tracker"
	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/owners"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// wait connects the parts of one blocking call, which each keep their own state. It belongs to the caller's goroutine.
type wait struct {
	client  *Client
	request request
	op      operation
	began   time.Time

	// These change only when the object or its CRD is first read.
	settings settings.Values
	at       tracker.Location

	tracker  *tracker.Tracker
	reporter *reporter
	timers   timers.Timers
	stall    timers.Stall
	saved    diagnose.Saved
	overtime overtime
	limit    limit
	// underWay says that the last look found work still to be done, and no trouble.
	underWay bool
	// judged is the last snapshot that the rule saw.
	judged awaiters.Snapshot
	// lineage is the object and what it has been seen to own, if the operation awaits that.
	lineage owners.Lineage
	// lineageNoted says that it includes all that the object owned before its deletion.
	lineageNoted bool
	// These are nil if the wait ends before its loop.
	stream    *watch.Subscription
	related   *related.Watches
	confirmer *related.Confirmer
	neighbour *neighbours.Member
	changed   signals
}

// newWait checks a call's input. Beside an error, the wait has only its request and its reporter.
func (c *Client) newWait(input runtime.Object, options []Option, operationFor func(request) operation) (*wait, error) {
	r, err := c.newRequest(input, options)
	w := &wait{client: c, request: r, reporter: c.newReporter(r)}
	if err != nil {
		return w, err
	}
	w.op, w.began, w.overtime.called = operationFor(r), w.reporter.began, clock.Real().Now()
	w.op.track.ManagedFields = r.call.keepManagedFields
	w.tracker = c.source.Track(r.given, w.op.track)
	return w, w.configure(r.given)
}

func (w *wait) run(ctx context.Context) (Result, error) {
	ctx = logr.NewContext(ctx, w.client.log)
	var out *outcome
	w.client.deep(func() { out = w.withOvertime(ctx, w.begin) })
	w.lineage, w.lineageNoted = w.knownLineage()
	if out == nil {
		out = w.follow(ctx)
	}
	if out.absent && w.lineage == nil && w.awaitsDependents() && w.at.Resource.Resource != "" {
		out = w.withOvertime(ctx, w.findFormerLineage)
	}
	if out.absent && w.lineage != nil {
		out = w.withOvertime(ctx, w.awaitDependents)
	}
	return w.finish(out)
}

// begin returns nil if there is something to watch.
func (w *wait) begin(ctx context.Context) *outcome {
	limited := w.limited(ctx)
	out := w.judgeResponse()
	if !out.over() {
		out = w.connect(ctx, limited)
	}
	if !out.over() {
		return nil
	}
	return ptr.To(out)
}

// follow watches the object until there is an outcome, and finds the causes of that.
func (w *wait) follow(ctx context.Context) *outcome {
	w.changed = newSignals()
	w.stream = w.tracker.Watch(w.changed.object)
	defer w.stream.Close()
	w.related = related.New(w.client.source.Hub, w.request.awaiter.Related, w.op.onlyExplains, w.changed.replicaSets, w.changed.pods, w.changed.others)
	defer w.related.Close()
	if w.lineage != nil {
		w.related.Always(dependents.Workloads())
	}
	w.confirmer = related.NewConfirmer(w.stream, w.related)
	w.neighbour = w.client.neighbours.Join(w.at.Namespace, w.began, w.op.mayUnblockOthers && !w.client.withoutPatience)
	defer w.neighbour.Leave() // also if a host's rule panics

	defer w.saved.Stop()

	out := w.withOvertime(ctx, w.loop)
	out.reached = w.client.clock.Now()
	if out.reason == nil {
		w.neighbour.Succeed(out.reached)
	}
	w.neighbour.Leave()
	written, live := w.tracker.Objects()
	if live != written { // a controller may have filled a Secret meanwhile
		w.reporter.hide(live)
	}
	out.causes = w.diagnose(ctx, out)
	return out
}

func (w *wait) finish(out *outcome) (Result, error) {
	_, live := w.tracker.Objects()
	if out.reached.IsZero() { // it did not come from the loop
		return w.reporter.finish(*out, causesOf(*out, awaiters.Snapshot{}), live, w.client.clock.Now())
	}
	return w.reporter.finish(*out, out.causes, live, out.reached)
}

// configure works out the settings in force, with the annotations of that version of the object.
func (w *wait) configure(annotated *unstructured.Unstructured) error {
	values, warnings, err := w.request.settings(annotated, w.at.CRDAnnotations, w.op.ignoredAnnotations...)
	w.reporter.warn(warnings...)
	values.NoFailFast = values.NoFailFast || w.op.onlyExplains
	w.settings = values
	return err
}

// snapshot returns all that a rule may see, but for the related objects.
func (w *wait) snapshot() awaiters.Snapshot {
	written, live := w.tracker.Objects()
	now := w.client.clock.Now()
	return awaiters.Snapshot{
		Live: live, Written: written, Previous: w.request.previous, Sent: w.request.sent, Settings: awaiters.Settings(w.settings.Rule),
		NoStatusSubresource: w.at.LacksStatus(), Reports: w.client.source.Reports(w.at), Timed: w.timers.Timed(now),
		Now: now, Began: w.began, ClusterNow: w.client.source.Cluster.Now(), TimeUp: w.limit.timeUp,
	}
}

// judgeResponse ends the wait before any request, if the write's response is a success already.
func (w *wait) judgeResponse() outcome {
	if w.op.skips(w.settings) && !w.op.track.ByName {
		return outcome{verdict: w.op.skipped}
	}
	// A CRD may have rules for its objects, and says whether they have a status subresource.
	custom := !resources.BuiltIn(w.request.given.GroupVersionKind().Group)
	if !w.op.judgesResponse || custom && !w.request.call.ignoreAnnotations || !object.IsResponse(w.request.given) {
		return outcome{}
	}
	s := related.Once(w.snapshot(), w.request.awaiter.Related, func(watch.Query) watch.View { return watch.View{} })
	out := w.op.judge(w.settings, s)
	_, held := timers.Held(out.verdict, s)
	if held || out.reason != nil || custom && !w.request.awaiter.SkipsGenerationCheck(out.verdict) {
		return outcome{}
	}
	return out
}

// connect locates the object. The outcome is not over if there is something to watch.
func (w *wait) connect(ctx, limited context.Context) outcome {
	at, seen := w.tracker.Connect(limited, func() {
		w.reporter.report(awaiters.Verdict{State: awaiters.Missing, Message: tracker.NotServed + " yet"}, awaiters.Snapshot{})
	})
	w.at = at
	w.reporter.locate(at)
	w.reporter.hide(seen.Adopted)
	switch unknownKind := meta.IsNoMatchError(seen.Err); {
	case unknownKind && limited.Err() != nil:
		const try = "check its apiVersion and kind, and that its CRD is installed"
		return w.expired(ctx, awaiters.Verdict{State: awaiters.Missing, Message: tracker.NotServed, Try: try})
	case unknownKind:
		return w.op.gone(tracker.NotServed)
	case seen.Err != nil:
		return unobservable(ctx, at, seen.Err)
	case seen.Absent != nil:
		return w.op.gone(seen.Absent.Message)
	}
	_ = w.configure(w.request.given) // again, with its CRD's annotations; newWait has checked the options
	return outcome{}
}

// expired is the outcome when the time is up or the caller has left. If we could not
// see the object it says that, and not that the change failed.
func (w *wait) expired(ctx context.Context, v awaiters.Verdict) outcome {
	if cancelled(ctx) {
		return outcome{verdict: v, reason: context.Canceled}
	}
	out := outcome{verdict: v, reason: ErrTimeout, timeout: w.settings.Timeout}
	if w.confirmer == nil {
		return out
	}
	doubt, err := w.confirmer.AtDeadline(w.client.clock.Now())
	out.cause = cmp.Or(w.tracker.ReadErr(), err)
	if out.cause != nil {
		out.reason = ErrUnobservable
	} else if doubt != "" {
		out.verdict.Message += "; this may be out of date, since " + doubt
	}
	return out
}
