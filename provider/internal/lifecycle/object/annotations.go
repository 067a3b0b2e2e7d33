package object

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// invalidSettings returns the keys of the annotations that a write would refuse.
func invalidSettings(object *unstructured.Unstructured) (keys []string) {
	_, ignored, _ := settings.ParseLive(settings.Layers{Annotations: object.GetAnnotations()}) // only an option can be an error
	for _, problem := range ignored {
		keys = append(keys, problem.Key)
	}
	return keys
}

// dropInvalidSettings is for what was read from a cluster, where anyone may have written an annotation.
func dropInvalidSettings(object *unstructured.Unstructured) {
	for _, key := range invalidSettings(object) {
		annotations.Remove(object, key)
	}
}
