package awaiters

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeawait/kubeawait/internal/resources"
)

// podSurvey sums up the pods of one workload.
type podSurvey struct {
	ready    int
	stable   int // ready, and past the ready delay
	holds    []Hold
	troubles []Trouble
	subjects []Subject
}

// surveyPods looks at the current and the kept pods.
func surveyPods(s Snapshot, pods podGroups, minReady int32) podSurvey {
	survey := podSurvey{subjects: unboundPVC(s)}
	events := eventsByPod(s)
	revisionWorks, hasSubject := false, map[string]bool{}
	for i, pod := range slices.Concat(pods.current, pods.kept) {
		isCurrent := i < len(pods.current)
		if podReady(pod) {
			survey.ready++
			hold := readyHold(s, pod, minReady)
			if hold.For > 0 {
				survey.holds = append(survey.holds, hold)
			}
			if s.Lasted(hold) {
				survey.stable++
				revisionWorks = revisionWorks || isCurrent
				continue
			}
		}
		troubles := podTroubles(s, events, pod)
		if !isCurrent {
			troubles = reportOnly(troubles)
		}
		survey.troubles = append(survey.troubles, troubles...)

		// If several pods have the same symptom, the events of one of them are enough.
		symptom := string(pod.Status.Phase)
		if len(troubles) > 0 {
			symptom = troubles[0].Cause.Container + "/" + troubles[0].Cause.Summary
		}
		if !hasSubject[symptom] && !podReady(pod) && pod.Status.Phase != corev1.PodSucceeded {
			hasSubject[symptom] = true
			survey.subjects = append(survey.subjects, Subject{Kind: "Pod", Name: pod.Name, UID: pod.UID})
		}
	}
	survey.troubles = summarizeCrashes(survey.troubles)
	if revisionWorks { // so the other pods suggest a bad node, not a bad template
		survey.troubles = reportOnly(survey.troubles)
	}
	return survey
}

// reportOnly returns the troubles in a form that cannot fail the wait.
func reportOnly(troubles []Trouble) (reported []Trouble) {
	for _, t := range troubles {
		t.Fatal, t.Curable = false, false
		reported = append(reported, t)
	}
	return reported
}

func unboundPVC(s Snapshot) []Subject {
	for _, pvc := range related[*corev1.PersistentVolumeClaim](s, resources.PVCs) {
		if pvc.Status.Phase != corev1.ClaimBound {
			return []Subject{{Kind: "PersistentVolumeClaim", Name: pvc.Name, UID: pvc.UID}}
		}
	}
	return nil
}

// timersOnly returns the holds in a form that delays nothing. They still tell a working pod from one that has just started.
func timersOnly(holds []Hold) (timers []Hold) {
	for _, h := range holds {
		h.Message = ""
		timers = append(timers, h)
	}
	return timers
}
