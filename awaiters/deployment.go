package awaiters

import (
	"fmt"
	"maps"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/shell"
)

const (
	revisionAnnotation = "deployment.kubernetes.io/revision"
	// inheritedDeadlineGrace leaves time for the same run to bring what an earlier
	// rollout lacked, such as quota.
	inheritedDeadlineGrace = time.Minute
)

func deployment() Awaiter {
	related := append([]Relation{{Resource: resources.ReplicaSets, Select: bySelector}}, podRelations()...)
	return Awaiter{Workload: true, Related: related, Creation: Typed(deploymentReady)}
}

// deploymentReady waits until every pod is updated and available. Available=True
// is only a floor, and no rollout is predicted from a diff: many updates start none.
func deploymentReady(s Snapshot, d *appsv1.Deployment) Verdict {
	want, status := ptr.Deref(d.Spec.Replicas, 1), d.Status
	old := status.Replicas - status.UpdatedReplicas
	r, newSet := deploymentRollout(s, d)
	r.available = status.AvailableReplicas - old
	if newSet != nil && old > 0 {
		r.available = max(r.available, newSet.Status.AvailableReplicas)
	}

	var v Verdict
	switch {
	case status.UpdatedReplicas == want && old == 0 && status.AvailableReplicas == want:
		v = ready("%s available", podCount(want))
	case r.available >= want && old <= 0:
		v = progressing("%s to remove", podCount(max(status.Replicas, status.AvailableReplicas)-want))
	case old > 0:
		v = progressing("%d of %s updated and available, %d old left", min(max(r.available, 0), want), podCount(want), old)
	default:
		v = progressing("%d of %s updated and available", max(r.available, 0), podCount(want))
	}
	if d.Spec.Paused {
		if paused := suspended(s, "paused", "paused"); paused.State == Suspended || v.State != Ready || s.Settings.WaitSuspended {
			paused.Try = shell.Kubectl(d.Namespace, "rollout resume", []string{"deployment/" + d.Name})
			return paused.wanting("a resumed rollout")
		}
	}
	if newSet != nil && newSet.Status.Replicas < want {
		v.Subjects = []Subject{{Kind: "ReplicaSet", Name: newSet.Name, UID: newSet.UID}}
	}
	if c := deploymentCondition(d, appsv1.DeploymentReplicaFailure); c.Status == corev1.ConditionTrue {
		v.Troubles = []Trouble{replicaFailure(c.Reason, c.Message)}
	}
	v = r.judge(s, v.wanting("%s updated and available", podCount(want)))
	if v.State == Progressing {
		return checkProgressDeadline(s, d, v)
	}
	return v
}

// checkProgressDeadline tells this rollout's ProgressDeadlineExceeded from an
// earlier one's, which can outlive even a newly observed generation.
func checkProgressDeadline(s Snapshot, d *appsv1.Deployment, v Verdict) Verdict {
	now := deploymentCondition(d, appsv1.DeploymentProgressing)
	if now.Reason != "ProgressDeadlineExceeded" {
		return v
	}
	written, err := decode[appsv1.Deployment](s.Written)
	if err != nil {
		return v
	}
	then := deploymentCondition(written, appsv1.DeploymentProgressing)
	limit := time.Duration(ptr.Deref(d.Spec.ProgressDeadlineSeconds, 600)) * time.Second
	summary := fmt.Sprintf("no progress for %s (ProgressDeadlineExceeded)", limit)
	trouble := Trouble{Key: "deadline", Cause: Cause{Summary: summary, Reason: now.Reason}, Fatal: true}
	newer := then.Reason != now.Reason || !then.LastUpdateTime.Equal(&now.LastUpdateTime)
	changedNothing := written.Status.ObservedGeneration >= written.Generation
	// A change does not always restart the controller's clock, so its deadline can come too soon to be ours.
	tooSoon := !changedNothing && s.Now.Sub(s.Began) < limit-2*time.Second
	switch {
	case newer && !tooSoon:
		v.State, v.Message = Failed, summary
	case newer:
		trouble.After = min(inheritedDeadlineGrace, limit)
		v.Troubles = append(v.Troubles, trouble)
	case changedNothing:
		trouble.After = inheritedDeadlineGrace
		v.Troubles = append(v.Troubles, trouble)
	}
	return v
}

// deploymentRollout sorts the pods by ReplicaSet, and returns the new one if seen.
func deploymentRollout(s Snapshot, d *appsv1.Deployment) (rollout, *appsv1.ReplicaSet) {
	r := newRollout(s, &d.Spec.Template.Spec, d.Spec.MinReadySeconds, ptr.Deref(d.Spec.Replicas, 1))
	r.interchangeable = true
	sets := s.Related[resources.ReplicaSets]
	r.hidden, r.unlisted = r.hidden || sets.Hidden, r.unlisted || !sets.Synced

	var newSet *appsv1.ReplicaSet
	own := map[types.UID]bool{}
	for _, set := range related[*appsv1.ReplicaSet](s, resources.ReplicaSets) {
		if own[set.UID] = ownedBy(set, d.UID); !own[set.UID] {
			continue
		}
		// Under Recreate the annotation names the old revision until its pods are gone.
		if set.Annotations[revisionAnnotation] == d.Annotations[revisionAnnotation] &&
			(d.Status.UpdatedReplicas > 0 && !d.Spec.Paused || sameTemplate(set.Spec.Template, d.Spec.Template)) {
			newSet = set
		}
	}
	for _, pod := range related[*corev1.Pod](s, resources.Pods) {
		owner := metav1.GetControllerOfNoCopy(pod)
		if owner == nil {
			continue
		}
		// A short revision history removes a ReplicaSet while its pods still terminate.
		ours, seen := own[owner.UID]
		if ours || !seen && owner.Name == d.Name+"-"+pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey] {
			r.sort(pod, newSet != nil && owner.UID == newSet.UID)
		}
	}
	return r, newSet
}

// sameTemplate compares as the Deployment controller does.
func sameTemplate(a, b corev1.PodTemplateSpec) bool {
	a.Labels, b.Labels = maps.Clone(a.Labels), maps.Clone(b.Labels)
	delete(a.Labels, appsv1.DefaultDeploymentUniqueLabelKey)
	delete(b.Labels, appsv1.DefaultDeploymentUniqueLabelKey)
	return equality.Semantic.DeepEqual(&a, &b)
}

func deploymentCondition(d *appsv1.Deployment, kind appsv1.DeploymentConditionType) appsv1.DeploymentCondition {
	for _, condition := range d.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return appsv1.DeploymentCondition{}
}
