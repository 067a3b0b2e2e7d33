package core

import (
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

var serverMetadata = []string{"uid", "resourceVersion", "generation", "creationTimestamp",
	"deletionTimestamp", "deletionGracePeriodSeconds", "managedFields", "selfLink"}

// isBookkeeping reports whether an annotation is one that tools and controllers keep
// for themselves, and so is neither sent nor compared.
func isBookkeeping(key string, _ any) bool {
	switch key {
	case annotations.Hash, corev1.LastAppliedConfigAnnotation, resources.RevisionKey, "deprecated.daemonset.template.generation":
		return true
	}
	return strings.HasPrefix(key, annotations.Release)
}

// WithoutServerFields returns a shallow copy. The status is left out only if the
// object came from a cluster, since some custom kinds take theirs from the manifest.
func WithoutServerFields(object *unstructured.Unstructured) *unstructured.Unstructured {
	stripped := Content(object)
	if object.GetUID() != "" || object.GetResourceVersion() != "" {
		delete(stripped.Object, "status")
		if object.GetAPIVersion() == "batch/v1" && object.GetKind() == "Job" {
			dropGeneratedSelector(stripped)
		}
	}
	return stripped
}

// Content returns a shallow copy without the server's metadata and bookkeeping.
func Content(object *unstructured.Unstructured) *unstructured.Unstructured {
	stripped := ShallowCopy(object)
	metadata := status.Map(stripped.Object, "metadata")
	for _, key := range serverMetadata {
		delete(metadata, key)
	}
	annotations := status.Map(metadata, "annotations")
	maps.DeleteFunc(annotations, isBookkeeping)
	if len(annotations) == 0 {
		delete(metadata, "annotations")
	}
	return stripped
}

// dropGeneratedSelector removes what ties a saved Job to its old UID.
func dropGeneratedSelector(job *unstructured.Unstructured) {
	if status.Map(job.Object, "spec")["manualSelector"] == true {
		return
	}
	job.Object = fields.Copy(job.Object).(map[string]any)
	delete(status.Map(job.Object, "spec"), "selector")
	template := status.Map(job.Object, "spec", "template")
	for _, metadata := range []map[string]any{status.Map(job.Object, "metadata"), status.Map(template, "metadata")} {
		for _, key := range []string{"controller-uid", "batch.kubernetes.io/controller-uid", "job-name", "batch.kubernetes.io/job-name"} {
			delete(status.Map(metadata, "labels"), key)
		}
		// To send an empty map is to own it, and a later manifest without it would remove the new labels.
		if fields.IsEmpty(metadata["labels"]) {
			delete(metadata, "labels")
		}
	}
	if fields.IsEmpty(template["metadata"]) {
		delete(template, "metadata")
	}
}

// ShallowCopy copies the top level, the metadata and the annotations.
func ShallowCopy(object *unstructured.Unstructured) *unstructured.Unstructured {
	top := maps.Clone(object.Object)
	if metadata, ok := top["metadata"].(map[string]any); ok {
		metadata = maps.Clone(metadata)
		top["metadata"] = metadata
		if annotations, ok := metadata["annotations"].(map[string]any); ok {
			metadata["annotations"] = maps.Clone(annotations)
		}
	}
	return &unstructured.Unstructured{Object: top}
}
