package judge

import (
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

const (
	restartedAtKey     = "kubectl.kubernetes.io/restartedAt"
	revisionHistoryKey = "deployment.kubernetes.io/revision-history"
)

// ReplacedSince reports whether someone has changed what an object runs since the version first, which stands for a write.
// superseded is the awaiter's check. It cannot be told what the write changed, so two kinds of rollback are looked for here.
func ReplacedSince(first *unstructured.Unstructured, s awaiters.Snapshot, superseded func(awaiters.Snapshot) bool) bool {
	if first.GetUID() != s.Live.GetUID() { // it has been made again, and counts its generations afresh
		first = first.DeepCopy()
		first.SetGeneration(0)
	}
	s.Written, s.Previous = first, first
	if superseded(s) {
		return true
	}
	if s.Live.GetGeneration() <= first.GetGeneration() {
		return false
	}
	// Undoing a write that only removed something looks like an addition.
	grown := countValues(templateOf(s.Live)) > countValues(templateOf(first))
	return declaredAnnotationChanged(first, s.Live) || grown && (usesEarlierReplicaSet(first, s) || usesEarlierRevision(first, s.Live))
}

func templateOf(workload *unstructured.Unstructured) map[string]any {
	return status.Map(workload.Object, "spec", "template")
}

func countValues(value any) (n int) {
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			n += countValues(member)
		}
	case []any:
		for _, item := range value {
			n += countValues(item)
		}
	default:
		n = 1
	}
	return n
}

// declaredAnnotationChanged is about the pod template's annotations that came with the manifest. One of those, such as
// a checksum of the configuration, may be all that the write changed.
func declaredAnnotationChanged(first, live *unstructured.Unstructured) bool {
	now, entries := status.Map(templateOf(live), "metadata", "annotations"), managed.Entries(first)
	for key, value := range status.Map(templateOf(first), "metadata", "annotations") {
		declares := func(entry managed.Entry) bool {
			hasManifest := entry.Applied || entry.Fields.At("spec", "selector") != nil
			return hasManifest && entry.Fields.At("spec", "template", "metadata", "annotations", key) != nil
		}
		// The managed fields are dropped if the template has only one manager.
		if key != restartedAtKey && now[key] != value && (len(entries) == 0 || slices.ContainsFunc(entries, declares)) {
			return true
		}
	}
	return false
}

// usesEarlierReplicaSet reports whether a Deployment has gone back to a template that it had before. The controller then
// renumbers that ReplicaSet and gives it a history, but its watch may not show that yet.
func usesEarlierReplicaSet(first *unstructured.Unstructured, s awaiters.Snapshot) bool {
	var template corev1.PodTemplateSpec
	if runtime.DefaultUnstructuredConverter.FromUnstructured(templateOf(s.Live), &template) != nil {
		return false
	}
	firstRevision, _ := strconv.Atoi(first.GetAnnotations()[resources.RevisionKey])
	return slices.ContainsFunc(s.Related[resources.ReplicaSets].Objects, func(object metav1.Object) bool {
		set, typed := object.(*appsv1.ReplicaSet)
		if !typed || !metav1.IsControlledBy(set, s.Live) {
			return false
		}
		revision, err := strconv.Atoi(set.Annotations[resources.RevisionKey])
		earlier := err == nil && revision <= firstRevision || set.Annotations[revisionHistoryKey] != ""
		return earlier && resources.SameTemplate(&set.Spec.Template, &template)
	})
}

// usesEarlierRevision reports whether a StatefulSet has gone back to the revision that its pods had before.
func usesEarlierRevision(first, live *unstructured.Unstructured) bool {
	observed, _, _ := status.ObservedGeneration(live)
	before, _ := status.Of(first)["currentRevision"].(string)
	return before != "" && observed >= live.GetGeneration() && status.Of(live)["updateRevision"] == before
}
