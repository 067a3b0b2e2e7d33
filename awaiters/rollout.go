package awaiters

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/text"
)

// rollout is what [checkRollout] needs to know of a Deployment, ReplicaSet, StatefulSet or DaemonSet.
type rollout struct {
	pods     podGroups
	template *corev1.PodSpec
	minReady int32
	// want pods must be ready. The status proves that at least available of them are.
	want, available int32
	// mustSeePods is set if the status also counts pods that are on their way out.
	mustSeePods bool
	// interchangeable is set if scaling down may take any pod. A surplus pod then
	// looks current until the watch shows its deletion.
	interchangeable bool
	// podsAreHere is set if something other than the pods shows that they are in this cluster.
	podsAreHere bool
	// longAvailable is set if the status shows that the pods have been available for longer than any ready delay.
	longAvailable bool
}

// CheckPods adds what an object's pods show to v, the verdict that its status gave, as the rule for a Deployment does.
// A missing image or a crash loop then fails the wait early, with its cause and log. Ready is withheld until want pods
// have been seen ready and, if they have no readiness probe, have stayed ready for a while.
//
// The awaiter must have [PodRelations] in its Related. Of the pods that those select, isCurrent picks the ones that run the
// awaited spec. CheckPods ignores the settings RolloutPercent and OldPodsGone: a rule that supports them applies them itself.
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

// checkRollout completes the verdict that a workload's status gave with what its pods show.
func checkRollout(s Snapshot, v Verdict, r rollout) Verdict {
	survey := surveyPods(s, r.pods, r.minReady)
	v.Done, v.Total = int(min(max(r.available, 0), r.want)), int(r.want)
	v.Holds = append(v.Holds, survey.holds...)
	v.Troubles = append(v.Troubles, survey.troubles...)
	v.Subjects = append(v.Subjects, survey.subjects...)

	need := int(r.want)
	if percent := s.Settings.RolloutPercent; percent > 0 && percent < 100 {
		need = (need*percent + 99) / 100
		v.Wanted = fmt.Sprintf("%d of %s updated and available (%d%%)", need, podCount(r.want), percent)
		have := int(r.available)
		if r.minReady == 0 {
			have = max(have, survey.ready)
		}
		if v.State == Progressing && have >= need {
			v.State, v.Message = Ready, fmt.Sprintf("%d of %s available, which meets %d%%", have, podCount(r.want), percent)
		}
	}
	if v.State != Ready {
		return v
	}
	if need < int(r.want) && survey.stable >= need {
		for i, hold := range v.Holds {
			if !s.Lasted(hold) {
				v.Holds[i].Message = "" // a pod beyond the percentage delays nothing
			}
		}
	}
	v = confirmReady(s, v, r, survey.ready, need)
	if v.State == Ready {
		v.Try = readyDelayAdvice
	}
	return v
}

// confirmReady withholds a Ready until the pods that it depends on have been seen.
func confirmReady(s Snapshot, v Verdict, r rollout, seenReady, need int) Verdict {
	delay := readyDelay(s.Settings, r.template, r.minReady, false)
	for _, pod := range r.pods.current { // admission may have added a container
		delay = max(delay, readyDelay(s.Settings, &pod.Spec, r.minReady, false))
	}
	if need == 0 {
		delay = 0
	}
	// Only a pod shows what admission has added.
	podUnseen := len(r.pods.current) == 0 && !r.pods.hidden && !r.longAvailable
	countsSuffice := delay == 0 && !r.mustSeePods
	if countsSuffice && podUnseen && need > 0 && !r.pods.unlisted && len(r.pods.outgoing) == 0 && !r.podsAreHere {
		// Some API servers have workloads whose pods run elsewhere. A hold has the engine read again, in case a watch is behind.
		v, podUnseen = v.holding(Hold{Key: "no-pods", For: time.Nanosecond, Message: "looking for its pods"}), false
	}
	statusSuffices := need == 0 || countsSuffice && !podUnseen
	switch {
	case statusSuffices && !s.Settings.OldPodsGone:
	case r.pods.hidden:
		// Any change to the workload may mean that a pod restarted, so it starts the delay anew.
		v = v.holding(Hold{Key: "counts/" + s.Live.GetResourceVersion(), For: delay, Message: readyDelayMessage(delay)})
		if s.Settings.OldPodsGone {
			return v.unconfirmed().Warning("cannot see pods, so old ones may still be terminating")
		}
	case r.pods.unlisted || seenReady < need:
		v.State, v.Message = Progressing, fmt.Sprintf("%d of %s seen ready", seenReady, podCount(need))
	case s.Settings.OldPodsGone:
		if left := unfinished(r.pods.outgoing); len(left) > 0 {
			v.State, v.Message, v.Wanted = Progressing, "old pods still exist: "+someNames(left), "no old pod left"
		} else if surplus := len(unfinished(r.pods.current)) - int(r.want); surplus > 0 && r.interchangeable {
			v.State, v.Message, v.Wanted = Progressing, podCount(surplus)+" to remove", "no old pod left"
		}
	}
	return v
}

type podGroup int

const (
	ignoredPod  podGroup = iota
	currentPod           // of the awaited revision
	keptPod              // of an old revision, but not to be replaced: it must be ready, but cannot fail the wait
	outgoingPod          // to be replaced or removed
)

type podGroups struct {
	current, kept, outgoing []*corev1.Pod
	// hidden is set if RBAC hides the pods, and unlisted if they have not been listed yet.
	hidden, unlisted bool
}

// groupPods puts each pod into its group. One that is terminating is outgoing.
func groupPods(s Snapshot, pods []*corev1.Pod, groupOf func(*corev1.Pod) podGroup) podGroups {
	groups := podGroups{hidden: s.Related[resources.Pods].Hidden, unlisted: !s.Related[resources.Pods].Synced}
	for _, pod := range pods {
		switch group := groupOf(pod); {
		case group == ignoredPod:
		case group == outgoingPod || pod.DeletionTimestamp != nil:
			groups.outgoing = append(groups.outgoing, pod)
		case group == keptPod:
			groups.kept = append(groups.kept, pod)
		default:
			groups.current = append(groups.current, pod)
		}
	}
	return groups
}

func someNames(pods []*corev1.Pod) string {
	var names []string
	for _, pod := range pods {
		names = append(names, pod.Name)
	}
	return text.List(names, 3)
}

func podCount[N int | int32](n N) string {
	if n == 1 {
		return "1 pod"
	}
	return fmt.Sprintf("%d pods", n)
}
