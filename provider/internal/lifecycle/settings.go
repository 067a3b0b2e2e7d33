package lifecycle

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await"
)

// DropInvalidSettings removes each annotation that a wait would refuse. It is for what
// was read from a cluster, where anyone may have mistyped one: that must not block a
// refresh or a deletion.
func DropInvalidSettings(object *unstructured.Unstructured) {
	probe := await.Ref{APIVersion: "v1", Kind: "ConfigMap", Name: "probe"}.Object()
	for key, value := range object.GetAnnotations() {
		if !strings.HasPrefix(key, "kubeawait.io/") && !strings.HasPrefix(key, "pulumi.com/") {
			continue
		}
		probe.SetAnnotations(map[string]string{key: value})
		if await.Validate(probe) != nil {
			dropAnnotations(object, key)
		}
	}
}
