package inventory

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/managed"
)

// Writers returns the entry's field managers that have applied the owner annotation to the
// live object. The annotation alone proves nothing, since controllers and people copy it.
//
// If the manager is not on record, as in a zero Entry, Writers goes by how controllers
// copy annotations: by an update, or along with an owner reference.
func (e Entry) Writers(live *unstructured.Unstructured) []string {
	appliers, recorded := managed.Appliers(live, "metadata", "annotations", annotations.Release), e.managers()
	writers := slices.DeleteFunc(slices.Clone(appliers), func(manager string) bool { return !slices.Contains(recorded, manager) })
	switch {
	case len(writers) > 0 || !slices.Contains(recorded, ""):
		return writers
	case slices.Contains(appliers, core.DefaultManager):
		return []string{core.DefaultManager}
	}
	controllers := managed.Appliers(live, "metadata", "ownerReferences")
	return slices.DeleteFunc(appliers, func(manager string) bool { return slices.Contains(controllers, manager) })
}

// managers returns those under which the release may have written the object, with "" for an unknown one.
func (e Entry) managers() []string { return append([]string{e.Manager}, e.Former...) }
