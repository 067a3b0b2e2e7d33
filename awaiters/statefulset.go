package awaiters

import (
	"fmt"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/internal/shell"
	"github.com/kubeawait/kubeawait/internal/status"
)

func statefulSet() Awaiter {
	return Awaiter{Workload: true, Related: podRelations(), Creation: Typed(statefulSetReady)}
}

// statefulSetReady waits until every pod is available, and those that the update
// strategy covers are updated.
func statefulSetReady(s Snapshot, set *appsv1.StatefulSet) Verdict {
	want, status := ptr.Deref(set.Spec.Replicas, 1), set.Status
	onDelete := set.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType
	partition, halted := exempt(s, want)
	toUpdate := want - partition

	if partition > 0 && toUpdate > 0 {
		s.Settings.RolloutPercent = 0 // the partition is the share; the pods below it must not fill another
	}
	r := newRollout(s, &set.Spec.Template.Spec, set.Spec.MinReadySeconds, want)
	r.available = status.AvailableReplicas - max(status.Replicas-partition-status.UpdatedReplicas, 0)
	r.countsMislead = true // they include terminating pods, and those outside spec.ordinals
	var updatedSeen int32
	var blocking []Trouble
	for _, pod := range ownPods(s) {
		updated, index := pod.Labels[appsv1.StatefulSetRevisionLabel] == status.UpdateRevision, podIndex(set, pod)
		if !updated && index >= 0 && index < partition && pod.DeletionTimestamp == nil {
			r.spared = append(r.spared, pod)
			continue
		}
		r.sort(pod, updated && index >= 0 && index < want)
		if updated && index >= partition && index < want && podReady(pod) {
			updatedSeen++
		}
		if !updated && s.Slow && !podReady(pod) && pod.DeletionTimestamp == nil && set.Spec.PodManagementPolicy != appsv1.ParallelPodManagement {
			blocking = append(blocking, blocksRollout(pod))
		}
	}

	v := ready("%s available", podCount(want))
	switch {
	case status.UpdatedReplicas < toUpdate:
		v = progressing("%d of %s updated, %d of %d available", status.UpdatedReplicas, podCount(toUpdate), status.AvailableReplicas, want)
	case min(status.AvailableReplicas, status.ReadyReplicas) < want:
		v = progressing("%d of %s available", min(status.AvailableReplicas, status.ReadyReplicas), podCount(want))
	case status.Replicas > want:
		v = progressing("%s to remove", podCount(status.Replicas-want))
	case !onDelete && partition == 0 && status.CurrentRevision != status.UpdateRevision:
		v = progressing("the controller has yet to finish revision %s", status.UpdateRevision)
	case partition == 0 || toUpdate == 0:
	// Pods below a partition count as updated once a canary is rolled back, so the count misleads.
	case !r.hidden && updatedSeen < toUpdate:
		v = progressing("%d of %s above the partition updated and ready", updatedSeen, podCount(toUpdate))
	case r.hidden && status.CurrentRevision == status.UpdateRevision && status.UpdatedReplicas < want:
		v = progressing("%d of %s rolled back", status.UpdatedReplicas, podCount(want))
	}
	if outdated := status.Replicas - status.UpdatedReplicas; onDelete && outdated > 0 {
		v = v.warning("%s", outdatedUntilDeleted(outdated))
	}
	if halted && v.State != Ready {
		v.Message += heldBackNote
	}
	if r.hidden && v.State == Ready && want > 0 {
		v = doubtMovedOrdinals(s, v)
	}
	v.Troubles = blocking
	if toUpdate == want {
		return r.judge(s, v.wanting("%s updated and available", podCount(want)))
	}
	return r.judge(s, v.wanting("%s available, %d of them updated", podCount(want), toUpdate))
}

// doubtMovedOrdinals is for a role that cannot see pods. The first status after a
// change of spec.ordinals counts the old pods, and looks just like the last.
func doubtMovedOrdinals(s Snapshot, v Verdict) Verdict {
	start := func(set *unstructured.Unstructured) (n int64) {
		if set != nil {
			n, _ = status.Number(status.Field(set.Object, "spec", "ordinals", "start"))
		}
		return n
	}
	if !specChanged(s) || start(s.Previous) == start(s.Written) {
		return v
	}
	hold := Hold{Key: "ordinals/" + s.Live.GetResourceVersion(), For: status.SettleTime, Message: "giving its controller a moment to move the pods"}
	return v.holding(hold).unconfirmed().warning("cannot see pods, so those counted may still have the old ordinals")
}

// podIndex is the pod's place in the set, from 0, which is what a partition counts.
func podIndex(set *appsv1.StatefulSet, pod *corev1.Pod) int32 {
	ordinal, _ := strconv.ParseInt(pod.Name[strings.LastIndex(pod.Name, "-")+1:], 10, 32)
	if set.Spec.Ordinals != nil {
		return int32(ordinal) - set.Spec.Ordinals.Start
	}
	return int32(ordinal)
}

// blocksRollout names the pod on which an ordered rollout waits for ever: the
// controller replaces no pod while one is not ready, not even the broken one.
func blocksRollout(pod *corev1.Pod) Trouble {
	return Trouble{Key: "blocks/" + string(pod.UID), Cause: Cause{
		Summary: fmt.Sprintf("pod %s of an old revision is not ready, and blocks the rollout until you delete it", pod.Name),
		Try:     shell.Kubectl(pod.Namespace, "delete", []string{"pod", pod.Name}),
	}}
}
