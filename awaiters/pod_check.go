package awaiters

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeawait/kubeawait/internal/resources"
)

// CheckPods completes the verdict that an object's status gave with what its pods show, as the rule for a
// Deployment does. A missing image or a crash loop fails the wait early, with its cause and log. Ready is
// withheld until want pods have been seen ready, and have stayed so if they have no probe.
//
// The awaiter needs [PodRelations]. Of the pods that those select, isCurrent picks the ones that run the awaited spec.
// The settings RolloutPercent and OldPodsGone are left to the rule.
func CheckPods(s Snapshot, v Verdict, want int32, isCurrent func(*corev1.Pod) bool) Verdict {
	pods := groupPods(s, related[*corev1.Pod](s, resources.Pods), func(pod *corev1.Pod) podGroup {
		if isCurrent(pod) {
			return currentPod
		}
		return ignoredPod
	})
	var ready int32
	for _, pod := range pods.current {
		if podReady(pod) {
			ready++
		}
	}
	s.Settings.RolloutPercent, s.Settings.OldPodsGone = 0, false
	return checkRollout(s, v, rollout{pods: pods, template: &corev1.PodSpec{}, want: want, available: ready, mustSeePods: true})
}
