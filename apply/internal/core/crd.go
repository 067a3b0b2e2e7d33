package core

import (
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/status"
)

// DefinedResource returns the resource in which to list the objects of a CRD, given its spec.
func DefinedResource(spec map[string]any) (resource kube.Resource, served bool) {
	resource.Group, _ = spec["group"].(string)
	resource.Resource, _ = status.Field(spec, "names", "plural").(string)
	resource.Kind, _ = status.Field(spec, "names", "kind").(string)
	versions, _ := spec["versions"].([]any)
	for _, item := range versions {
		version := status.Map(item)
		// The stored version needs no conversion webhook, which may have gone with the release.
		if version["served"] == true && (resource.Version == "" || version["storage"] == true) {
			resource.Version, _ = version["name"].(string)
		}
	}
	return resource, resource.Version != ""
}
