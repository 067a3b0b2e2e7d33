package lifecycle

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/text"
)

const (
	// ClaimAnnotation holds the claim of the Pulumi resource that last wrote an object.
	ClaimAnnotation = "pulumi.kubeawait.io/claim"
	// HoldersAnnotation lists the claims that count, once there has been more than one.
	HoldersAnnotation = ClaimAnnotation + "-holders"

	releaseAnnotation  = "kubeawait.io/release"
	borrowedAnnotation = releaseAnnotation + "-borrowed"

	aStack = "a Pulumi stack (see its annotation " + ClaimAnnotation + ")"
)

// OwningRelease names the release that a live object is marked for, as in "the release
// shop/web", or returns "".
func OwningRelease(live *unstructured.Unstructured) string {
	if live == nil || live.GetAnnotations()[releaseAnnotation] == "" {
		return ""
	}
	return text.Line("the release " + live.GetAnnotations()[releaseAnnotation])
}

// OtherOwner is [OwningRelease] for a host other than Pulumi, so it names a Pulumi stack too.
func OtherOwner(live *unstructured.Unstructured) string {
	release := OwningRelease(live)
	if release == "" && live != nil && live.GetAnnotations()[ClaimAnnotation] != "" {
		return aStack
	}
	return release
}

// TakenByRelease is [OwningRelease] for an object that a resource has written. A release that
// has only borrowed it has not taken it, and neither has one whose annotation a controller copied.
func TakenByRelease(live *unstructured.Unstructured) string {
	writers := appliers(live, func(set fieldSet) bool { return set.hasAnnotation(releaseAnnotation) })
	if len(writers) == 0 || live.GetAnnotations()[borrowedAnnotation] != "" {
		return ""
	}
	return OwningRelease(live)
}

// TakenByOther is [TakenByRelease] for a host other than Pulumi.
func TakenByOther(live *unstructured.Unstructured) string {
	release := TakenByRelease(live)
	if release == "" && len(ClaimAppliers(live)) > 0 {
		return aStack
	}
	return release
}

// DropClaims removes Pulumi's claims from a manifest, and its annotations if that leaves none.
func DropClaims(manifest *unstructured.Unstructured) {
	dropAnnotations(manifest, ClaimAnnotation, HoldersAnnotation)
}

func dropAnnotations(object *unstructured.Unstructured, keys ...string) {
	annotations, _ := Path{"metadata", "annotations"}.In(object.Object).(map[string]any)
	for _, key := range keys {
		delete(annotations, key)
	}
	if annotations != nil && len(annotations) == 0 {
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations")
	}
}
