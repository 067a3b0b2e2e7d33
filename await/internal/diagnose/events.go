package diagnose

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/resources"
)

// WarningEvents selects the Warning events of the awaited object and of the subjects. It goes by UID,
// so that those of an earlier object of the same name stay out.
func WarningEvents(subjects []awaiters.Subject) awaiters.Relation {
	return awaiters.Relation{Resource: resources.Events, Role: awaiters.RoleDetail, Select: func(s awaiters.Snapshot) []awaiters.Selection {
		namespace := cmp.Or(s.Live.GetNamespace(), metav1.NamespaceDefault) // where events on cluster-wide objects go
		selections := []awaiters.Selection{{Namespace: namespace, Fields: "type=Warning", About: s.Live.GetUID()}}
		for _, subject := range subjects {
			if subject.UID != s.Live.GetUID() {
				selections = append(selections, awaiters.Selection{Namespace: namespace, Fields: "type=Warning", About: subject.UID})
			}
		}
		return selections
	}}
}

// eventsIn returns the events of a slow wait's snapshot.
func eventsIn(s awaiters.Snapshot) (events []*corev1.Event) {
	for _, object := range s.Related[resources.Events].Objects {
		if event, ok := object.(*corev1.Event); ok && s.Slow {
			events = append(events, event)
		}
	}
	return events
}
