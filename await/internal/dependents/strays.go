package dependents

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/owners"
	"github.com/kubeawait/kubeawait/internal/resources"
)

const (
	// maxStrayAge is how long before the wait a pod may have been deleted, and still be taken for a dependent.
	maxStrayAge = time.Minute
	// removalTime is how long a pod may take to go, once its grace period is over.
	removalTime = 5 * time.Second
)

// strays finds the pods whose workload has just gone. Nothing in the cluster links them to that workload's owner any more, so
// they may or may not be the deleted object's. They delay the success for their grace period, and never fail the wait.
type strays struct {
	awaited       bool
	began, latest time.Time
	// deletedSince is on the cluster's clock. It is zero if that is not known.
	deletedSince time.Time
}

func (w Wait) newStrays(deadline time.Time) strays {
	s := strays{awaited: w.AwaitsStrays, began: w.Clock.Now(), latest: deadline.Add(-lastLookLead)}
	if !w.ClusterNow.IsZero() {
		s.deletedSince = w.ClusterNow.Add(-maxStrayAge)
	}
	return s
}

// in returns those of a graph, and when to stop waiting for them.
func (s strays) in(graph owners.Graph) (pods []owners.Object, due time.Time) {
	if !s.awaited {
		return nil, due
	}
	pods = slices.DeleteFunc(graph.Strays(), func(o owners.Object) bool {
		return o.Resource != resources.Pods || o.Terminating && o.Deleted.Before(s.deletedSince)
	})
	grace := corev1.DefaultTerminationGracePeriodSeconds * time.Second
	for _, pod := range pods {
		grace = max(grace, pod.Grace)
	}
	return inOrder(pods), wake.First(s.began.Add(grace+removalTime), s.latest)
}

func waitingForStrays(pods []owners.Object) awaiters.Verdict {
	return awaiters.Terminating.Because("it is gone, but not all that it may have owned: %s", names(pods)).Wanting(wanted)
}
