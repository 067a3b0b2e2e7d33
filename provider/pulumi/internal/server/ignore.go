package server

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// ignoredPaths are those of the resource option ignoreChanges.
type ignoredPaths []resource.PropertyPath

func parseIgnored(texts []string) (paths ignoredPaths) {
	for _, text := range texts {
		path, err := resource.ParsePropertyPath(text)
		if err == nil && len(path) > 0 { // Pulumi passes over a malformed one too
			paths = append(paths, path)
		}
	}
	return paths
}

// reset gives the ignored fields of news the values that were last written. Pulumi has
// given them those of its old inputs, which stay behind when an update fails.
func (paths ignoredPaths) reset(echoed, news resource.PropertyMap) {
	for _, path := range paths {
		path.Reset(echoed, news) // Pulumi itself reports a path that does not fit
	}
}

// cover reports whether a field of what is written is ignored. A Secret's key goes by the
// input that has it, or else by the one that had it. old and news are the inputs, as JSON.
func (paths ignoredPaths) cover(field lifecycle.Path, old, news any) bool {
	if len(field) == 2 && (field[0] == "data" || field[0] == "stringData") {
		for _, all := range []any{news, old} {
			if (lifecycle.Path{keySecretData, field[1]}).In(all) != nil {
				return paths.contain(resource.PropertyPath{keySecretData, field[1]})
			}
			if (lifecycle.Path{"manifest", "data", field[1]}).In(all) != nil || (lifecycle.Path{"manifest", "stringData", field[1]}).In(all) != nil {
				break
			}
		}
	}
	return paths.contain(append(resource.PropertyPath{"manifest"}, field...))
}

func (paths ignoredPaths) contain(full resource.PropertyPath) bool {
	return slices.ContainsFunc(paths, func(path resource.PropertyPath) bool { return path.Contains(full) })
}

// keep returns the manifest for an update that leaves the ignored fields as the live object has them.
func (paths ignoredPaths) keep(old, now state, live *unstructured.Unstructured, options apply.WriteOptions) *unstructured.Unstructured {
	if len(paths) == 0 {
		return now.manifest()
	}
	planned := now.unclaimed()
	before, after := plain(resource.NewObjectProperty(old.inputs)), plain(resource.NewObjectProperty(now.inputs))
	ignored := func(field lifecycle.Path) bool { return paths.cover(field, before, after) }
	managers := append(lifecycle.ClaimAppliers(live), lifecycle.Manager(planned, options))
	return now.claimed(lifecycle.Update{Old: old.unclaimed(), New: planned, Live: live, Managers: managers, Ignored: ignored}.Manifest())
}
