package awaiters

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// PodRelations returns the relations that [CheckPods] needs. They select the pods that match the object's spec.selector, or all
// pods of its namespace if it has none, and the Events, PVCs, Secrets and ConfigMaps that explain why those do not start.
func PodRelations() []Relation {
	pods := func(s Snapshot) []*corev1.Pod { return related[*corev1.Pod](s, resources.Pods) }
	return append([]Relation{{Resource: resources.Pods, Select: bySelector}}, startupRelations(pods)...)
}

// startupRelations watches what says why pods do not start, or whether they will: the PVCs of one that
// is not scheduled, the Secrets and ConfigMaps that they lack, and events.
func startupRelations(pods func(Snapshot) []*corev1.Pod) []Relation {
	return []Relation{
		{Resource: resources.PVCs, Select: func(s Snapshot) []Selection {
			if !s.Slow {
				return nil
			}
			return pvcsOfUnscheduledPod(pods(s))
		}},
		{Resource: resources.Events, Select: func(s Snapshot) []Selection { return append(eventsOfPods(s, pods(s)), eventsOfUnboundPVC(s)...) }},
		{Resource: resources.Secrets, Select: func(s Snapshot) []Selection { return missingSources(s, resources.Secrets, pods(s)) }},
		{Resource: resources.ConfigMaps, Select: func(s Snapshot) []Selection { return missingSources(s, resources.ConfigMaps, pods(s)) }},
	}
}

// bySelector selects what the live object's spec.selector does. Labels only narrow
// the watch: rules go by the owner reference.
func bySelector(s Snapshot) []Selection {
	content := status.Map(s.Live.Object, "spec", "selector")
	if s.Live.GetKind() == "ReplicationController" {
		content = map[string]any{"matchLabels": content}
	}
	return []Selection{{Namespace: s.Live.GetNamespace(), Labels: selectorOf(content, resources.BuiltIn(s.Live.GroupVersionKind().Group))}}
}

// selectorOf selects everything if the selector is malformed. To check that is a large part of a look, and the API server has done it for its own kinds.
func selectorOf(content map[string]any, validated bool) labels.Selector {
	if set, found, _ := unstructured.NestedStringMap(content, "matchLabels"); validated && found && len(content) == 1 {
		return labels.SelectorFromValidatedSet(set)
	}
	var given metav1.LabelSelector
	if runtime.DefaultUnstructuredConverter.FromUnstructured(content, &given) == nil {
		if parsed, err := metav1.LabelSelectorAsSelector(&given); err == nil {
			return parsed
		}
	}
	return labels.Everything()
}

// ownPods returns the pods that the live object controls directly.
func ownPods(s Snapshot) []*corev1.Pod {
	return slices.DeleteFunc(related[*corev1.Pod](s, resources.Pods), func(pod *corev1.Pod) bool { return !metav1.IsControlledBy(pod, s.Live) })
}
