// Package dependents awaits what a custom resource owned. After a deletion in the background, the
// garbage collector removes that only once the resource itself is gone.
package dependents

import (
	"context"
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/owned"
	"github.com/kubeawait/kubeawait/internal/owners"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/retry"
)

const (
	// maxPause is the longest time between two looks, and lastLookLead how long before the deadline there is one more.
	maxPause, lastLookLead = 10 * time.Second, time.Second
	// claimGrace is how long PVCs may outlast all else. Then a pod of someone else's uses them, which may be deleted only after this wait.
	claimGrace = 5 * time.Second
)

// Wait is the wait for the dependents of one object that is gone.
type Wait struct {
	Finder  *owned.Finder
	Hub     *watch.Hub
	Clock   clock.Clock
	Scope   owned.Scope
	Lineage owners.Lineage
	// AwaitsStrays says that the Lineage may lack workloads which have gone already.
	AwaitsStrays bool
	// ClusterNow is the time on the API server's clock, or zero if that is not known.
	ClusterNow time.Time
	// Report is told what is left, after each look.
	Report func(awaiters.Verdict)
}

// Run returns a verdict of Gone once fresh lists show no dependent. Otherwise it returns the last verdict
// at the deadline or the end of ctx, and an error if the lists were failing.
func (w Wait) Run(ctx context.Context, deadline time.Time) (v awaiters.Verdict, failure error) {
	ctx, cancel := clock.WithTimeout(ctx, w.Clock, w.Clock.Until(deadline))
	defer cancel()
	v = awaiters.Terminating.Because("it is gone, but there was no time to look for what it owned").Wanting(wanted)
	var claimsDue time.Time
	var ifTimeIsUp awaiters.Verdict // a success, while only strays are left
	strays := w.newStrays(deadline)
	for failures := 0; ctx.Err() == nil; {
		graph, err := w.Finder.Current(ctx, w.Scope)
		if err != nil {
			if ctx.Err() == nil {
				failures, failure = failures+1, err
				_ = clock.Sleep(ctx, w.Clock, retry.Delay(failures, err))
			}
			continue
		}
		failures, failure = 0, nil
		left, now := inOrder(graph.Left(w.Lineage)), w.Clock.Now()
		claimsDue = wake.First(claimsDue, now.Add(claimGrace))
		if slices.ContainsFunc(left, func(o owners.Object) bool { return !isClaimInUse(o) }) {
			claimsDue = time.Time{}
		}
		if len(left) > 0 && (claimsDue.IsZero() || now.Before(claimsDue)) {
			v, ifTimeIsUp = waiting(left), awaiters.Verdict{}
			w.Report(v)
			w.pause(ctx, left[0], wake.First(now.Add(maxPause), claimsDue, wake.At(now, deadline.Add(-lastLookLead))))
			continue
		}
		pods, due := strays.in(graph)
		if len(pods) == 0 || !now.Before(due) {
			return gone(left, pods, graph.Hidden), nil
		}
		v, ifTimeIsUp = waitingForStrays(pods), gone(left, pods, graph.Hidden)
		w.Report(v)
		w.pause(ctx, pods[0], wake.First(now.Add(maxPause), due))
	}
	if ifTimeIsUp.State == awaiters.Gone && errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		return ifTimeIsUp, nil
	}
	return v, failure
}

func isClaimInUse(o owners.Object) bool {
	return o.Terminating && slices.Equal(o.Finalizers, []string{owners.ClaimProtection})
}

// pause returns once one dependent has gone or has other owners. The wait cannot end
// before that, so this one watch does for them all.
func (w Wait) pause(ctx context.Context, o owners.Object, until time.Time) {
	changed, timer := wake.NewSignal(), w.Clock.NewTimer(w.Clock.Until(until))
	defer timer.Stop()
	stream := w.Hub.Subscribe(watch.Query{Resource: o.Resource, Selection: awaiters.Selection{Namespace: o.Namespace, Name: o.Name}}, changed)
	defer stream.Close()
	isAsItWas := func(live metav1.Object) bool {
		return live.GetUID() == o.UID && len(live.GetOwnerReferences()) == len(o.Owners)
	}
	for {
		view := stream.View()
		if view.Synced && !slices.ContainsFunc(view.Objects, isAsItWas) {
			return
		}
		select {
		case <-changed:
		case <-timer.Chan():
			return
		case <-ctx.Done():
			return
		}
	}
}

// Workloads selects those that an object owns while a finalizer holds it. One that its operator makes only
// then, such as a Job that cleans up, is collected right after the object, and its pods would seem to be no one's.
func Workloads() (relations []awaiters.Relation) {
	ownedByIt := func(s awaiters.Snapshot) []awaiters.Selection {
		if s.Live.GetDeletionTimestamp() == nil || s.Live.GetUID() == "" {
			return nil
		}
		return []awaiters.Selection{{Namespace: s.Live.GetNamespace(), Owner: s.Live.GetUID()}}
	}
	for _, resource := range resources.Workloads {
		relations = append(relations, awaiters.Relation{Resource: resource, Select: ownedByIt, Importance: awaiters.ImportanceDetail})
	}
	return append(relations, awaiters.Relation{Resource: resources.ReplicaSets, Importance: awaiters.ImportanceDetail, Select: func(s awaiters.Snapshot) (all []awaiters.Selection) {
		for _, deployment := range s.Related[resources.Deployments].Objects {
			all = append(all, awaiters.Selection{Namespace: deployment.GetNamespace(), Owner: deployment.GetUID()})
		}
		return all
	}})
}

// Note adds the workloads of a snapshot to the lineage, if that is not nil and has one of their owners.
func Note(lineage owners.Lineage, s awaiters.Snapshot) {
	if lineage == nil {
		return
	}
	for _, resource := range slices.Concat(resources.Workloads, []schema.GroupVersionResource{resources.ReplicaSets}) {
		for _, workload := range s.Related[resource].Objects {
			if slices.ContainsFunc(workload.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return lineage[owner.UID] }) {
				lineage[workload.GetUID()] = true
			}
		}
	}
}
