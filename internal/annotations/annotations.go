// Package annotations names the annotations that record who owns an object, and reads and edits annotations.
package annotations

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/status"
)

const (
	// Release holds "namespace/name" of the object's release. As a label, it marks an inventory.
	Release = "kubeawait.io/release"
	// Hash identifies the manifest that was last applied.
	Hash = "kubeawait.io/manifest-hash"
	// DeletionToken identifies the last run that set out to delete the object.
	DeletionToken = "kubeawait.io/release-fence"
	// Borrowed marks an object that someone else created, and that no release may delete.
	Borrowed = "kubeawait.io/release-borrowed"
	// ReleaseHolder is on an inventory, and says who manages the release.
	ReleaseHolder = "kubeawait.io/release-holder"

	// PulumiClaim identifies the Pulumi resource that last wrote the object.
	PulumiClaim = "pulumi.kubeawait.io/claim"
	// PulumiHolders lists the Pulumi resources that hold it, once there has been more than one.
	PulumiHolders = PulumiClaim + "-holders"

	// HelmRelease names the Helm release that installed the object.
	HelmRelease = "meta.helm.sh/release-name"
	// HelmNamespace is that release's namespace.
	HelmNamespace = "meta.helm.sh/release-namespace"
)

// Get returns one annotation of an object, which may be nil.
func Get(object *unstructured.Unstructured, key string) string {
	if object == nil {
		return ""
	}
	value, _ := status.Field(object.Object, "metadata", "annotations", key).(string)
	return value
}

// Set sets one annotation of an object. Unlike SetAnnotations, it leaves the others as they are, nulls included.
func Set(object *unstructured.Unstructured, key, value string) {
	all := status.Map(object.Object, "metadata", "annotations")
	if all != nil {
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
