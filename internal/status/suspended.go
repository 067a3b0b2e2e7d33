package status

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// PausedInSpec reports whether spec.paused or spec.suspend is true. Only then does a wait
// need the object's managedFields: they say who paused it.
func PausedInSpec(u *unstructured.Unstructured) bool {
	return Field(u.Object, "spec", "paused") == true || Field(u.Object, "spec", "suspend") == true
}
