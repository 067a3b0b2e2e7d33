package await

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/await/internal/dependents"
	"github.com/kubeawait/kubeawait/await/internal/judge"
	"github.com/kubeawait/kubeawait/await/internal/tracker"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/owned"
	"github.com/kubeawait/kubeawait/internal/owners"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/settings"
	"github.com/kubeawait/kubeawait/retry"
)

const cannotList = "it is gone, but what it owned cannot be listed: %w"

// Delete blocks until an object is gone. Call it after your delete request: it sends none, and never removes a finalizer.
// It waits for the object's UID to go, so a new object of the same name does not hold it up. If object has no UID,
// Delete reads the live object's.
//
// For a custom resource, Delete also waits for the dependents that the garbage collector removes. Unless package apply
// made the request, one of the resource's workloads may be gone before Delete sees it. So Delete also waits for the
// namespace's pods that have just lost their owner, for their grace period. If they outlast that, or if RBAC does not allow
// listing pods or workloads, the success has a warning and is not confirmed.
//
// If a custom resource has no UID and is gone already, Delete waits for the objects whose owner references still name it,
// and for what those own.
func (c *Client) Delete(ctx context.Context, object runtime.Object, options ...Option) (Result, error) {
	return c.await(ctx, object, options, deletion)
}

func deletion(r request) operation {
	return operation{
		track:   tracker.Options{AnyVersion: true},
		skips:   func(values settings.Values) bool { return values.SkipDelete },
		skipped: skipped(awaiters.Gone, "not awaited"),
		judge: func(_ settings.Values, s awaiters.Snapshot) outcome {
			return outcomeOf(r.awaiter.Delete(s), judge.None)
		},
		gone:             func(string) outcome { return outcome{verdict: awaiters.Gone.Because("gone"), absent: true} },
		onlyExplains:     true,
		awaitsDependents: !resources.BuiltIn(r.given.GroupVersionKind().Group),
	}
}

// knownLineage returns the object and what it owned before the request, or nil if there is nothing to await.
// It also reports whether what it owned was noted at all.
func (w *wait) knownLineage() (_ owners.Lineage, noted bool) {
	written, _ := w.tracker.Objects()
	if !w.awaitsDependents() || written.GetUID() == "" {
		return nil, false
	}
	return w.client.owned.Lineage(written.GetUID())
}

func (w *wait) awaitsDependents() bool {
	return w.op.awaitsDependents && !w.op.skips(w.settings) && w.settings.Propagation != metav1.DeletePropagationOrphan
}

// findFormerLineage is for an object that was gone before its UID was known. It sets the lineage if dependents are left.
func (w *wait) findFormerLineage(ctx context.Context) *outcome {
	var uid types.UID
	err := retry.Do(w.limited(ctx), w.client.clock, retry.Transient, func(ctx context.Context) (err error) {
		uid, err = w.client.owned.Former(ctx, w.at.Resource, w.at.Namespace, w.at.Name)
		return err
	})
	if err != nil {
		return ptr.To(unobservable(ctx, w.at, fmt.Errorf(cannotList, err)))
	}
	if uid != "" {
		w.lineage, w.lineageNoted = w.client.owned.Lineage(uid)
	}
	return ptr.To(w.op.gone(""))
}

// awaitDependents gives the outcome for an object that is gone, in the time that is left.
func (w *wait) awaitDependents(ctx context.Context) *outcome {
	source := w.client.source
	v, err := dependents.Wait{
		Finder: w.client.owned, Hub: source.Hub, Clock: source.Clock, Lineage: w.lineage,
		Scope:        owned.Scope{Group: w.request.given.GroupVersionKind().Group, Namespace: w.at.Namespace},
		AwaitsStrays: !w.lineageNoted, ClusterNow: source.Cluster.Now(),
		Report: func(v awaiters.Verdict) { w.reporter.report(v, awaiters.Snapshot{}) },
	}.Run(ctx, earlierDeadline(ctx, source.Clock.Now(), w.deadline()))
	switch {
	case v.State == awaiters.Gone:
		return &outcome{verdict: v}
	case cancelled(ctx):
		return &outcome{verdict: v, reason: context.Canceled}
	case err != nil:
		return &outcome{verdict: v, reason: ErrUnobservable, cause: fmt.Errorf(cannotList, err)}
	}
	return &outcome{verdict: v, reason: ErrTimeout, timeout: w.settings.Timeout}
}
