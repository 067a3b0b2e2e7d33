// Package managed reads and edits an object's managedFields: the API server's record
// of which manager has set which field. It does no I/O.
package managed

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"

	"github.com/kubeawait/kubeawait/internal/status"
)

// Appliers returns the managers that own a field by server-side apply. With no path, it
// returns all that have applied the object. The object may be nil.
func Appliers(object *unstructured.Unstructured, path ...string) (managers []string) {
	for _, entry := range applied(object) {
		if status.Field(entry, fieldsPath(path...)...) != nil {
			manager, _ := entry["manager"].(string)
			managers = append(managers, manager)
		}
	}
	return managers
}

// OwnsAnything reports whether a manager owns any field, by an apply or by an update.
func OwnsAnything(object *unstructured.Unstructured, manager string) bool {
	return slices.ContainsFunc(object.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == manager })
}

// Trim drops most of the managedFields, which can outweigh the rest of an object.
// Afterwards [Appliers] still answers for the metadata and for spec.replicas.
func Trim(object *unstructured.Unstructured) {
	var trimmed []any
	for _, entry := range applied(object) {
		entry["fieldsV1"] = map[string]any{
			"f:metadata": status.Field(entry, fieldsPath("metadata")...),
			"f:spec":     map[string]any{"f:replicas": status.Field(entry, fieldsPath("spec", "replicas")...)},
		}
		trimmed = append(trimmed, entry)
	}
	if metadata, ok := object.Object["metadata"].(map[string]any); ok {
		metadata["managedFields"] = trimmed
	}
}

// Disown takes a field from a manager. The field keeps its value, and no later apply
// removes it.
func Disown(object *unstructured.Unstructured, manager string, path ...string) {
	for _, entry := range applied(object) {
		if entry["manager"] == manager {
			unstructured.RemoveNestedField(entry, fieldsPath(path...)...)
		}
	}
}

// HandOver gives all that one manager has applied to another.
func HandOver(object *unstructured.Unstructured, from, to string) error {
	// csaupgrade merges only the entries of updates, so this one poses as such. No real
	// manager has its name, since the API server takes only printable ones.
	const donor = "\x00"
	for _, entry := range applied(object) {
		if entry["manager"] == from {
			entry["manager"], entry["operation"] = donor, string(metav1.ManagedFieldsOperationUpdate)
		}
	}
	return csaupgrade.UpgradeManagedFields(object, sets.New(donor), to)
}

// applied returns the entries of server-side applies to the object itself, not copied.
func applied(object *unstructured.Unstructured) (entries []map[string]any) {
	if object == nil {
		return nil
	}
	all, _ := status.Field(object.Object, "metadata", "managedFields").([]any)
	for _, entry := range all {
		entry, _ := entry.(map[string]any)
		if entry["operation"] == string(metav1.ManagedFieldsOperationApply) && entry["subresource"] == nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

// fieldsPath returns where an entry records a field.
func fieldsPath(path ...string) []string {
	keys := slices.Grow([]string{"fieldsV1"}, len(path))
	for _, key := range path {
		keys = append(keys, "f:"+key)
	}
	return keys
}
