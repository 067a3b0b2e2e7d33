package settings

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/annotations"
)

// The annotations that say whether an object may be replaced.
const (
	ReplaceKey = "kubeawait.io/replace"
	KeepKey    = "kubeawait.io/keep"
)

// HoldsData reports whether stored data may be deleted with an object of the kind.
func HoldsData(kind schema.GroupKind) bool {
	kinds := []string{"PersistentVolumeClaim", "PersistentVolume", "StatefulSet.apps", "Namespace", "CustomResourceDefinition.apiextensions.k8s.io"}
	return slices.Contains(kinds, kind.String())
}

// AskedOfProvider returns the replacements that a manifest asks a provider for. A keep mark withdraws the
// request for a kind that holds data. So does one whose value is bad, or not known yet.
func AskedOfProvider(manifest *unstructured.Unstructured) Replace {
	parse := func(key string) Values {
		values, _ := Parse(Layers{Annotations: map[string]string{key: annotations.Get(manifest, key)}}) // a bad value asks for nothing
		return values
	}
	keep := parse(KeepKey).Keep
	kept := annotations.Get(manifest, KeepKey) != "" && (keep == nil || *keep)
	if kept && HoldsData(manifest.GroupVersionKind().GroupKind()) {
		return 0
	}
	return parse(ReplaceKey).Replace
}
