package status

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// NeedsManagedFields reports whether a wait needs those of a write's response. They say who has set
// spec.paused or spec.suspend, and who has added what to a pod template that has several managers.
func NeedsManagedFields(u *unstructured.Unstructured) bool {
	entries, _ := Field(u.Object, "metadata", "managedFields").([]any)
	managers := 0
	for _, entry := range entries {
		if Field(entry, "fieldsV1", "f:spec", "f:template", "f:spec") != nil {
			managers++
		}
	}
	return managers > 1 || Field(u.Object, "spec", "paused") == true || Field(u.Object, "spec", "suspend") == true
}
