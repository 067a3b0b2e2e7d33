package owners

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Finish returns a copy of a dry run's answer without the fields that are Going. It lacks the defaults that would take their place.
func (p Plan) Finish(answer, manifest *unstructured.Unstructured) *unstructured.Unstructured {
	rest, pod := p.without(answer, manifest, p.Going.Paths()), resources.PodSpecPath(answer.GroupVersionKind().GroupKind())
	for _, name := range accountFields { // the server may have overwritten one with the other, which is going
		given, isGiven := status.Map(manifest.Object, pod...)[name]
		if isGiven && pod != nil {
			_ = unstructured.SetNestedField(rest, given, slices.Concat(pod, []string{name})...) // the answer has a pod spec
		}
	}
	return &unstructured.Unstructured{Object: rest}
}

// Guess is [Plan.Finish] for an apply that the server cannot answer before the managed fields have changed. It merges as the server would.
func (p Plan) Guess(live, manifest *unstructured.Unstructured) *unstructured.Unstructured {
	rest := p.without(live, manifest, slices.Concat(p.Going.Paths(), p.dropped.Paths()))
	return &unstructured.Unstructured{Object: merge(fields.Copy(manifest.Object), rest, managed.All(live)).(map[string]any)}
}

// Emptied returns a copy of the live object without those of the going and dropped fields that leave an empty map or list behind.
func (p Plan) Emptied(live, manifest *unstructured.Unstructured) *unstructured.Unstructured {
	paths := slices.Concat(p.Going.Paths(), p.dropped.Paths())
	rest := newIndex(p.without(live, manifest, paths))
	last := slices.DeleteFunc(paths, func(path managed.Path) bool {
		for !rest.has(path) {
			path = path[:len(path)-1]
		}
		return !fields.IsEmpty(rest.at(path))
	})
	return &unstructured.Unstructured{Object: p.without(live, manifest, last)}
}

// removed stands for an item until its list is swept, so that the positions of the others hold.
type removed struct{}

// without removes each field along with the outermost map or item around it that neither the manifest nor another manager has.
func (p Plan) without(object, manifest *unstructured.Unstructured, paths []managed.Path) map[string]any {
	rest := fields.Copy(object.Object).(map[string]any)
	found, given := newIndex(rest), newIndex(manifest.Object)
	for _, path := range paths {
		for end := range path {
			outer := path[:end+1]
			stays := given.has(outer) || p.others.Has(outer) || outer.Name() != "" && p.others.Reaches(outer)
			if stays || !found.has(outer) {
				continue
			}
			switch parent := found.at(path[:end]).(type) {
			case map[string]any:
				delete(parent, outer.Name())
			case []any:
				parent[found.find(outer).position] = removed{}
			}
			break
		}
	}
	return sweep(rest).(map[string]any)
}

func sweep(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			value[name] = sweep(member)
		}
	case []any:
		for i, item := range value {
			value[i] = sweep(item)
		}
		return slices.DeleteFunc(value, func(item any) bool { return item == removed{} })
	}
	return value
}

// merge lays a manifest over a live value, and may modify both. What is owned shows which maps and lists are replaced as a whole.
func merge(manifest, live any, owned managed.Set) any {
	if owned.Whole() {
		return manifest
	}
	switch manifest := manifest.(type) {
	case map[string]any:
		members, isMap := live.(map[string]any)
		if !isMap {
			return manifest
		}
		for name, member := range manifest {
			members[name] = merge(member, members[name], owned["f:"+name])
		}
		return members
	case []any:
		items, _ := live.([]any)
		return mergeItems(manifest, items, owned)
	}
	return manifest
}

func mergeItems(manifest, live []any, owned managed.Set) []any {
	list := owned.List()
	if len(list.Keys) == 0 {
		return manifest
	}
	positions := map[string]int{}
	for i, item := range manifest {
		positions[list.Identity(item)] = i
	}
	for _, item := range live {
		identity := list.Identity(item)
		if i, given := positions[identity]; given {
			manifest[i] = merge(manifest[i], item, owned[list.Keys[identity]])
		} else {
			manifest = append(manifest, item)
		}
	}
	return manifest
}
