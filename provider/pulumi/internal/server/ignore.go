package server

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/object"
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

// cover reports whether a field of what is written is ignored. A Secret's key is matched by the
// input that has it, or else by the one that had it. old and news are the inputs, as JSON.
func (paths ignoredPaths) cover(field object.Path, old, news any) bool {
	if len(field) == 2 && (field[0] == "data" || field[0] == "stringData") {
		for _, inputs := range []any{news, old} {
			has := func(parent ...any) bool { return append(object.Path(parent), field[1]).In(inputs) != nil }
			if has(keySecretData) {
				return paths.contain(resource.PropertyPath{keySecretData, field[1]})
			}
			if has("manifest", "data") || has("manifest", "stringData") {
				break
			}
		}
	}
	return paths.contain(append(resource.PropertyPath{"manifest"}, field...))
}

func (paths ignoredPaths) contain(full resource.PropertyPath) bool {
	return slices.ContainsFunc(paths, func(path resource.PropertyPath) bool { return path.Contains(full) })
}

// inManifest returns the paths as [lifecycle.Operation.Update] takes them, given the old and the new inputs.
func (paths ignoredPaths) inManifest(old, news resource.PropertyMap) object.Ignored {
	if len(paths) == 0 {
		return object.Ignored{}
	}
	before, after := plain(resource.NewObjectProperty(old)), plain(resource.NewObjectProperty(news))
	return object.Ignored{Covers: func(field object.Path) bool { return paths.cover(field, before, after) }}
}
