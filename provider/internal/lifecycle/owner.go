package lifecycle

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	// ClaimAnnotation holds the claim of the Pulumi resource that last wrote an object.
	ClaimAnnotation = "pulumi.kubeawait.io/claim"
	// HoldersAnnotation lists the claims that count, once there has been more than one.
	HoldersAnnotation = ClaimAnnotation + "-holders"

	releaseAnnotation = "kubeawait.io/release"
)

// OwningRelease names the release that owns a live object, as in "the release shop/web".
// It returns "" if there is none, or if one of the given managers has taken the object over.
func OwningRelease(live *unstructured.Unstructured, managers ...string) string {
	if !stillMarked(live, releaseAnnotation, managers) {
		return ""
	}
	return "the release " + live.GetAnnotations()[releaseAnnotation]
}

// OtherOwner is [OwningRelease] for a host other than Pulumi, so it names a Pulumi stack too.
func OtherOwner(live *unstructured.Unstructured, managers ...string) string {
	release := OwningRelease(live, managers...)
	if release == "" && stillMarked(live, ClaimAnnotation, managers) {
		return "a Pulumi stack (see its annotation " + ClaimAnnotation + ")"
	}
	return release
}

// stillMarked reports whether an object has an owner's annotation, and none of the
// managers has written it since. The first write after an import removes the annotation
// if it has the same manager. Under another manager it stays, and only the times tell.
func stillMarked(live *unstructured.Unstructured, annotation string, managers []string) bool {
	if live == nil || live.GetAnnotations()[annotation] == "" {
		return false
	}
	entries := live.GetManagedFields()
	var marked time.Time
	for _, entry := range entries {
		if !fieldsOf(entry).hasAnnotation(annotation) {
			continue
		}
		if slices.Contains(managers, entry.Manager) {
			return true
		}
		if entry.Time != nil && entry.Time.After(marked) {
			marked = entry.Time.Time
		}
	}
	for _, entry := range entries {
		// An apply that changes no value, as the first after an import may, gets no time.
		if applied(entry) && slices.Contains(managers, entry.Manager) && (entry.Time == nil || entry.Time.After(marked)) {
			return false
		}
	}
	return true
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
