// Package managed reads and edits an object's managedFields: the API server's record
// of which manager has set which field. It does no I/O.
package managed

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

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

// Trim drops most of the managedFields, which can outweigh the rest of an object, if one applier has written it alone.
// What is left answers for the metadata and for the paths. An object that several have written keeps them all.
func Trim(object *unstructured.Unstructured, paths ...[]string) {
	all, _ := status.Field(object.Object, "metadata", "managedFields").([]any)
	writers := slices.DeleteFunc(slices.Clone(all), func(entry any) bool {
		fields, _ := entry.(map[string]any)
		return fields["subresource"] != nil
	})
	appliers := applied(object)
	if len(writers) != 1 || len(appliers) != 1 {
		return
	}
	kept := map[string]any{"fieldsV1": map[string]any{}}
	for _, path := range append(slices.Clip(paths), []string{"metadata"}) {
		owned := status.Field(appliers[0], fieldsPath(path...)...)
		if owned != nil {
			_ = unstructured.SetNestedField(kept, owned, fieldsPath(path...)...) // no path lies within another
		}
	}
	appliers[0]["fieldsV1"] = kept["fieldsV1"]
	status.Map(object.Object, "metadata")["managedFields"] = writers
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
	return append([]string{"fieldsV1"}, PathOf(path...)...)
}
