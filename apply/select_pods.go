package apply

import (
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/resources"
)

// podRun is what tells whether a pod has ended, and another has taken its place. It is zero for anything else.
type podRun struct {
	// slot is shared by the pods that take each other's place: it names their controller and completion index.
	slot            string
	created, failed time.Time
	// stale is set if it should have kept running, and has ended. Its controller then makes another, if it wants one.
	stale bool
}

func podRunOf(object *unstructured.Unstructured) podRun {
	if object == nil || object.GetAPIVersion() != "v1" || object.GetKind() != "Pod" {
		return podRun{}
	}
	pod, ok := resources.Typed(resources.Pods, object).(*corev1.Pod)
	owner := metav1.GetControllerOf(object)
	if !ok || owner == nil || pod.Annotations[corev1.MirrorPodAnnotationKey] != "" {
		return podRun{}
	}
	run := podRun{
		slot: string(owner.UID) + "/" + pod.Annotations[batchv1.JobCompletionIndexAnnotation], created: pod.CreationTimestamp.Time,
		stale: pod.Spec.RestartPolicy == corev1.RestartPolicyAlways && (pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded),
	}
	if pod.Status.Phase == corev1.PodFailed && kindOfOwner(owner) == job { // the next pod of another controller may be its next step
		run.failed = run.created.Add(time.Second)
		for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			if ended := c.State.Terminated; ended != nil && ended.FinishedAt.After(run.failed) {
				run.failed = ended.FinishedAt.Time
			}
		}
	}
	return run
}

// withoutReplacedPods drops the pods that have ended and been replaced: an evicted one, or a Job's failed attempt.
func withoutReplacedPods(matches []*match) []*match {
	newest := map[string]time.Time{}
	for _, m := range matches {
		if m.run.created.After(newest[m.run.slot]) {
			newest[m.run.slot] = m.run.created
		}
	}
	return slices.DeleteFunc(matches, func(m *match) bool {
		return m.run.stale || !m.run.failed.IsZero() && !newest[m.run.slot].Before(m.run.failed)
	})
}
