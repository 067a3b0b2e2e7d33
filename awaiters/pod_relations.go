package awaiters

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// PodRelations selects the pods that match the object's spec.selector, and what explains why they do not
// start. If it has no such selector, they are all the pods of its namespace. See [CheckPods].
func PodRelations() []Relation {
	pods := func(s Snapshot) []*corev1.Pod { return related[*corev1.Pod](s, resources.Pods) }
	return append([]Relation{{Resource: resources.Pods, Select: bySelector}}, startupRelations(pods)...)
}

// startupRelations watches the PVCs of an unscheduled pod, and the events of pods that cannot pull an image.
func startupRelations(pods func(Snapshot) []*corev1.Pod) []Relation {
	return []Relation{
		{Resource: resources.PVCs, Select: func(s Snapshot) []Selection {
			if !s.Slow {
				return nil
			}
			return pvcsOfUnscheduledPod(pods(s))
		}},
		{Resource: resources.Events, Select: func(s Snapshot) []Selection { return pullEvents(pods(s)) }},
	}
}

// bySelector selects what the live object's spec.selector does. Labels only narrow
// the watch: rules go by the owner reference.
func bySelector(s Snapshot) []Selection {
	content := status.Map(s.Live.Object, "spec", "selector")
	if s.Live.GetKind() == "ReplicationController" {
		content = map[string]any{"matchLabels": content}
	}
	var given metav1.LabelSelector
	selector := labels.Everything()
	if runtime.DefaultUnstructuredConverter.FromUnstructured(content, &given) == nil {
		if parsed, err := metav1.LabelSelectorAsSelector(&given); err == nil {
			selector = parsed
		}
	}
	return []Selection{{Namespace: s.Live.GetNamespace(), Labels: selector}}
}

// pvcsOfUnscheduledPod selects up to two PVCs, of the first such pod that has any.
func pvcsOfUnscheduledPod(pods []*corev1.Pod) (selections []Selection) {
	for _, pod := range pods {
		for _, volume := range pod.Spec.Volumes {
			if pvc := volume.PersistentVolumeClaim; pvc != nil && pod.Spec.NodeName == "" {
				selections = append(selections, Selection{Namespace: pod.Namespace, Name: pvc.ClaimName})
			}
		}
		if len(selections) > 0 {
			break
		}
	}
	return selections[:min(len(selections), 2)]
}

// ownPods returns the pods that the live object controls directly.
func ownPods(s Snapshot) []*corev1.Pod {
	return slices.DeleteFunc(related[*corev1.Pod](s, resources.Pods), func(pod *corev1.Pod) bool { return !metav1.IsControlledBy(pod, s.Live) })
}
