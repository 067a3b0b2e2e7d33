package status

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// suspendFlags are the paths below spec at which kinds keep the flag that suspends them.
var suspendFlags = [][]string{{"suspend"}, {"suspended"}, {"paused"}, {"runPolicy", "suspend"}}

// SuspendFlags returns the paths below spec of the flags that now suspend the object.
func SuspendFlags(u *unstructured.Unstructured) (set [][]string) {
	for _, path := range suspendFlags {
		if Field(u.Object["spec"], path...) == true {
			set = append(set, path)
		}
	}
	return set
}

// Stopped reports whether the spec asks that nothing run: by a flag or, as a Job's can, by a parallelism of 0.
func Stopped(u *unstructured.Unstructured) bool {
	parallelism, given := Number(Field(u.Object, "spec", "parallelism"))
	return given && parallelism == 0 || len(SuspendFlags(u)) > 0
}

// NeedsManagedFields reports whether a wait needs those of a write's response. They say who has stopped
// the object, and who has added what to a pod template that has several managers.
func NeedsManagedFields(u *unstructured.Unstructured) bool {
	entries, _ := Field(u.Object, "metadata", "managedFields").([]any)
	managers := 0
	for _, entry := range entries {
		if Field(entry, "fieldsV1", "f:spec", "f:template") != nil {
			managers++
		}
	}
	return managers > 1 || Stopped(u)
}
