package awaiters

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/internal/status"
)

// Condition returns the live object's condition of a type, in any letter case. Its Status is
// empty if there is none, or if it describes an earlier generation.
func (s Snapshot) Condition(conditionType string) metav1.Condition {
	c, found := status.Conditions(s.Live).Find(conditionType)
	if !found || isStale(s, c) {
		return metav1.Condition{Type: conditionType}
	}
	return metav1.Condition{
		Type: c.Type, Status: metav1.ConditionStatus(c.Status), Reason: c.Reason, Message: c.Message,
		ObservedGeneration: c.Generation, LastTransitionTime: metav1.NewTime(c.Time),
	}
}

// AllTrue makes a rule that needs these conditions True at the current generation.
func AllTrue(conditionTypes ...string) Hook {
	return func(s Snapshot) Verdict { return requireTrue(s, status.Conditions(s.Live), conditionTypes...) }
}

// firstTrue returns the first of these conditions that is True at the current generation.
func firstTrue(s Snapshot, conditions status.List, conditionTypes ...string) (status.Condition, bool) {
	for _, conditionType := range conditionTypes {
		if c, _ := conditions.Find(conditionType); c.True() && !isStale(s, c) {
			return c, true
		}
	}
	return status.Condition{}, false
}

func requireTrue(s Snapshot, conditions status.List, conditionTypes ...string) Verdict {
	wanted := strings.Join(conditionTypes, "=True and ") + "=True"
	for _, conditionType := range conditionTypes {
		switch c, found := conditions.Find(conditionType); {
		case !found:
			return Progressing.Because("no condition %s yet", conditionType).Wanting("%s", wanted)
		case isStale(s, c):
			return staleCondition(s, c).Wanting("%s", wanted)
		case !c.True():
			return Progressing.Because("%s", c).Wanting("%s", wanted)
		}
	}
	return Ready.Because("%s", wanted).Wanting("%s", wanted)
}

func isStale(s Snapshot, c status.Condition) bool { return c.Stale(s.generation()) }

func (s Snapshot) generation() int64 {
	return status.GenerationToObserve(s.Live, s.NoStatusSubresource)
}

func staleCondition(s Snapshot, c status.Condition) Verdict {
	return Unobserved.Because("%s", c.Outdated(status.Generation(s.Live)))
}
