package annotations

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/status"
)

// Set sets one annotation of an object. Unlike SetAnnotations, it leaves the others as they are, nulls included.
func Set(object *unstructured.Unstructured, key, value string) {
	if all := status.Map(object.Object, "metadata", "annotations"); all != nil {
		all[key] = value
	} else {
		object.SetAnnotations(map[string]string{key: value})
	}
}

// Remove removes annotations from an object, and the map itself if that is then empty.
func Remove(object *unstructured.Unstructured, keys ...string) {
	all := status.Map(object.Object, "metadata", "annotations")
	for _, key := range keys {
		delete(all, key)
	}
	if all != nil && len(all) == 0 {
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations")
	}
}
