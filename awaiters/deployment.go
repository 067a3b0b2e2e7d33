package awaiters

import (
	"fmt"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/shell"
	"github.com/kubeawait/kubeawait/internal/status"
)

func deployment() Awaiter {
	related := append([]Relation{{Resource: resources.ReplicaSets, Select: bySelector}}, PodRelations()...)
	return Awaiter{Workload: true, Related: related, Creation: func(s Snapshot) Verdict {
		whole := s
		if rolloutIsUnderWay(s) {
			s.Live = withoutTemplate(s.Live)
		}
		return Typed(func(_ Snapshot, d *appsv1.Deployment) Verdict { return deploymentReady(whole, d) })(s)
	}}
}

// rolloutIsUnderWay reports whether a Deployment cannot be ready yet, and its status names the new ReplicaSet.
// The rule then reads nothing of its template, which is most of the work of decoding it.
func rolloutIsUnderWay(s Snapshot) bool {
	counts, spec := status.Of(s.Live), status.Map(s.Live.Object, "spec")
	return s.Settings.RolloutPercent == 0 && spec["paused"] != true &&
		count(counts, "updatedReplicas") > 0 && count(counts, "availableReplicas") < count(spec, "replicas")
}

func withoutTemplate(u *unstructured.Unstructured) *unstructured.Unstructured {
	content, spec := maps.Clone(u.Object), maps.Clone(status.Map(u.Object, "spec"))
	delete(spec, "template")
	content["spec"] = spec
	return &unstructured.Unstructured{Object: content}
}

// deploymentReady waits until every pod is updated and available. Available=True
// is not enough: it only says that the minimum number of pods is up.
func deploymentReady(s Snapshot, d *appsv1.Deployment) Verdict {
	want, status := ptr.Deref(d.Spec.Replicas, 1), d.Status
	old := status.Replicas - status.UpdatedReplicas
	complete := status.UpdatedReplicas == want && status.AvailableReplicas == want && old == 0
	newSet := newReplicaSet(s, d)
	available := status.AvailableReplicas - old // at worst, every old pod is among the available ones
	if newSet != nil && old > 0 {
		available = max(available, newSet.Status.AvailableReplicas)
	}

	var v Verdict
	switch {
	case d.Spec.Paused && (!complete || s.Settings.WaitSuspended || otherSetter(s, "paused") == ""):
		v = suspended(s, "paused", "paused")
		v.Try = shell.Kubectl(d.Namespace, "rollout resume", []string{"deployment/" + d.Name})
		return v.Wanting("a resumed rollout")
	case complete:
		v = Ready.Because("%s available", podCount(want))
	case old > 0:
		v = Progressing.Because("%d of %s updated and available, %d old left", min(max(available, 0), want), podCount(want), old)
	case available < want:
		v = Progressing.Because("%d of %s updated and available", max(available, 0), podCount(want))
	default:
		v = Progressing.Because("%s to remove", podCount(max(status.Replicas, status.AvailableReplicas)-want))
	}
	if newSet != nil && newSet.Status.Replicas < want {
		v.Subjects = []Subject{{Kind: "ReplicaSet", Name: newSet.Name, UID: newSet.UID}}
	}
	if c := deploymentCondition(d, appsv1.DeploymentReplicaFailure); c.Status == corev1.ConditionTrue {
		v.Troubles = []Trouble{replicaFailure(c.Reason, c.Message)}
	}
	v = checkRollout(s, v.Wanting("%s updated and available", podCount(want)), rollout{
		pods: deploymentPods(s, d, newSet), template: &d.Spec.Template.Spec, minReady: d.Spec.MinReadySeconds,
		want: want, available: available, interchangeable: true, podsAreHere: len(s.Related[resources.ReplicaSets].Objects) > 0, longAvailable: longAvailable(s, d),
	})
	return checkProgressDeadline(s, d, v)
}

// longAvailable reports whether a Deployment has not rolled out, or been short of pods, for longer than any ready delay.
func longAvailable(s Snapshot, d *appsv1.Deployment) bool {
	unchanged := func(kind appsv1.DeploymentConditionType) bool {
		return s.age(deploymentCondition(d, kind).LastUpdateTime.Time) > longestDelay
	}
	return unchanged(appsv1.DeploymentAvailable) && unchanged(appsv1.DeploymentProgressing)
}

// checkProgressDeadline fails a rollout on its own ProgressDeadlineExceeded. An earlier
// rollout's condition can stay in the status even after the new generation has been observed.
func checkProgressDeadline(s Snapshot, d *appsv1.Deployment, v Verdict) Verdict {
	const grace = time.Minute // the same run may bring what an earlier rollout lacked, such as quota
	now := deploymentCondition(d, appsv1.DeploymentProgressing)
	if v.State != Progressing || now.Reason != "ProgressDeadlineExceeded" {
		return v
	}
	written, err := decode[appsv1.Deployment](s.Written)
	if err != nil {
		return v
	}
	atWrite := deploymentCondition(written, appsv1.DeploymentProgressing)
	limit := time.Duration(ptr.Deref(d.Spec.ProgressDeadlineSeconds, 600)) * time.Second
	cause := Cause{Summary: fmt.Sprintf("no progress for %s (ProgressDeadlineExceeded)", limit), Reason: now.Reason}
	afterWrite := atWrite.Reason != now.Reason || !atWrite.LastUpdateTime.Equal(&now.LastUpdateTime)
	changedNothing := written.Status.ObservedGeneration >= written.Generation
	// A change does not always restart the controller's timer, so the deadline may be an earlier rollout's.
	tooSoon := !changedNothing && s.Now.Sub(s.Began) < limit-2*time.Second
	switch {
	case afterWrite && !tooSoon:
		v.State, v.Message = Failed, cause.Summary
	case afterWrite:
		v.Troubles = append(v.Troubles, Trouble{Key: "deadline", Cause: cause, Fatal: true, After: min(grace, limit)})
	case changedNothing:
		v.Troubles = append(v.Troubles, Trouble{Key: "deadline", Cause: cause, Fatal: true, After: grace})
	}
	return v
}

// newReplicaSet returns the ReplicaSet of the Deployment's template, or nil if it has not been seen.
func newReplicaSet(s Snapshot, d *appsv1.Deployment) *appsv1.ReplicaSet {
	// Under Recreate the annotation names the old revision until its pods are gone.
	trustRevision := d.Status.UpdatedReplicas > 0 && !d.Spec.Paused
	for _, set := range slices.Backward(related[*appsv1.ReplicaSet](s, resources.ReplicaSets)) {
		sameRevision := metav1.IsControlledBy(set, d) && set.Annotations[resources.RevisionKey] == d.Annotations[resources.RevisionKey]
		if sameRevision && (trustRevision || resources.SameTemplate(&set.Spec.Template, &d.Spec.Template)) {
			return set
		}
	}
	return nil
}

// deploymentPods groups pods by their ReplicaSet, so it needs to see those too.
func deploymentPods(s Snapshot, d *appsv1.Deployment, newSet *appsv1.ReplicaSet) podGroups {
	sets, controlled := s.Related[resources.ReplicaSets], map[types.UID]bool{}
	for _, set := range related[*appsv1.ReplicaSet](s, resources.ReplicaSets) {
		controlled[set.UID] = metav1.IsControlledBy(set, d)
	}
	pods := groupPods(s, related[*corev1.Pod](s, resources.Pods), func(pod *corev1.Pod) podGroup {
		owner := ptr.Deref(metav1.GetControllerOfNoCopy(pod), metav1.OwnerReference{})
		ours, seen := controlled[owner.UID]
		if !seen { // a low revisionHistoryLimit removes a ReplicaSet while its pods still terminate
			ours = owner.Name == d.Name+"-"+pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]
		}
		switch {
		case !ours:
			return ignoredPod
		case newSet != nil && owner.UID == newSet.UID:
			return currentPod
		}
		return outgoingPod
	})
	pods.hidden, pods.unlisted = pods.hidden || sets.Hidden, pods.unlisted || !sets.Synced
	return pods
}

func deploymentCondition(d *appsv1.Deployment, kind appsv1.DeploymentConditionType) appsv1.DeploymentCondition {
	for _, condition := range d.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return appsv1.DeploymentCondition{}
}
