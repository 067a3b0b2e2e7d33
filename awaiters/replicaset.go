package awaiters

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// replicaSet also serves a ReplicationController, which has the same fields.
func replicaSet() Awaiter {
	return Awaiter{Workload: true, Related: PodRelations(), Creation: Typed(replicaSetReady)}
}

// replicaSetReady waits for exactly the wanted number of available pods.
func replicaSetReady(s Snapshot, set *appsv1.ReplicaSet) Verdict {
	want, status := ptr.Deref(set.Spec.Replicas, 1), set.Status
	v := Ready.Because("%s available", podCount(want))
	switch {
	case status.AvailableReplicas < want:
		v = Progressing.Because("%d of %s available", status.AvailableReplicas, podCount(want))
	case status.Replicas > want:
		v = Progressing.Because("%s to remove", podCount(status.Replicas-want))
	}
	v.Troubles = replicaFailures(set)
	pods := groupPods(s, ownPods(s), func(*corev1.Pod) podGroup { return currentPod })
	return checkRollout(s, v.Wanting("%s available", podCount(want)), rollout{
		pods: pods, template: &set.Spec.Template.Spec, minReady: set.Spec.MinReadySeconds,
		want: want, available: status.AvailableReplicas, interchangeable: true,
	})
}

func replicaFailures(set *appsv1.ReplicaSet) (troubles []Trouble) {
	for _, c := range set.Status.Conditions {
		if c.Type == appsv1.ReplicaSetReplicaFailure && c.Status == corev1.ConditionTrue {
			troubles = append(troubles, replicaFailure(c.Reason, c.Message))
		}
	}
	return troubles
}

// replicaFailure reports that quota or admission refuses pods. It is not fatal: the
// same run may bring what is missing.
func replicaFailure(reason, message string) Trouble {
	return Trouble{Key: "replica-failure", Cause: Cause{Summary: message, Reason: reason}}
}
