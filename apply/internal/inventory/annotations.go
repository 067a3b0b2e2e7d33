package inventory

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/managed"
)

// The annotations on a release's objects.
const (
	// OwnerKey holds "namespace/name" of the release. As a label, it marks an inventory.
	OwnerKey = "kubeawait.io/release"
	// HashKey repeats [Entry.Hash].
	HashKey = "kubeawait.io/manifest-hash"
	// FenceKey repeats [Entry.Fence].
	FenceKey = "kubeawait.io/release-fence"
	// BorrowedKey marks an object that someone else made, and that no release may delete.
	BorrowedKey = "kubeawait.io/release-borrowed"
)

// PulumiClaimKey is the annotation by which our Pulumi provider marks its objects.
const PulumiClaimKey = "pulumi.kubeawait.io/claim"

// DefaultManager is the field manager of an apply that names none.
const DefaultManager = "kubeawait"

// Writers returns the field managers under which a release has written the object.
// The owner annotation alone proves nothing, since controllers copy annotations to the
// objects that they make. They do so by an update, or along with an owner reference.
func Writers(live *unstructured.Unstructured) []string {
	controllers := managed.Appliers(live, "metadata", "ownerReferences")
	return slices.DeleteFunc(managed.Appliers(live, "metadata", "annotations", OwnerKey), func(manager string) bool {
		return manager != DefaultManager && slices.Contains(controllers, manager)
	})
}
