package lifecycle

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
)

// Manager returns the field manager under which a manifest is written.
func Manager(manifest *unstructured.Unstructured, options apply.WriteOptions) string {
	annotated := strings.TrimSpace(manifest.GetAnnotations()["pulumi.com/patchFieldManager"])
	return cmp.Or(annotated, options.FieldManager, apply.DefaultFieldManager)
}

// FirstApplier returns the first of the managers that has applied a live object, or "".
func FirstApplier(live *unstructured.Unstructured, managers ...string) string {
	all := appliers(live, func(fieldSet) bool { return true })
	for _, manager := range managers {
		if slices.Contains(all, manager) {
			return manager
		}
	}
	return ""
}

// ClaimAppliers returns the managers under which Pulumi resources have written a live object.
func ClaimAppliers(live *unstructured.Unstructured) []string {
	return appliers(live, func(set fieldSet) bool { return set.hasAnnotation(ClaimAnnotation) })
}

// LikelyApplier is for a state that does not say under which manager its manifest was
// written. It returns the one manager that has applied only fields of that manifest, or "".
func LikelyApplier(live, manifest *unstructured.Unstructured) string {
	written := asStored(manifest)
	found := appliers(live, func(set fieldSet) bool { return set.within(written) })
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

func appliers(live *unstructured.Unstructured, wanted func(fieldSet) bool) (managers []string) {
	if live == nil {
		return nil
	}
	for _, entry := range live.GetManagedFields() {
		if applied(entry) && wanted(fieldsOf(entry)) {
			managers = append(managers, entry.Manager)
		}
	}
	return managers
}
