package apply

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/settings"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Change is a planned change to an object that exists.
type Change struct {
	// Stored is the object's identity in the cluster, with no namespace if its kind
	// is cluster-wide.
	Stored await.Ref
	// Old is the manifest last written, and New the one to write.
	Old, New *unstructured.Unstructured
	// Imported says that Old was read from the cluster, as by [ManifestOf], and so holds
	// what the server made of a manifest. An immutable field then counts as changed only
	// where New contradicts a value in Old, and never in a Pod. The server refuses the
	// write if it was changed in any other way.
	Imported bool
	// Namespace is that of a New that names none. Empty means "default".
	Namespace string
	// Unknown is the string that stands, at any depth of New, for a value that the
	// host does not know yet. Empty means that all is known.
	Unknown string
}

// Replacement says whether a change can be made in place: it can if Paths is empty.
type Replacement struct {
	// Paths are the changed fields that cannot change in place.
	Paths []string
	// Identity says that New is another object, which can exist beside the old one.
	// Otherwise the old one must be deleted first.
	Identity bool
	// Undecided are the fields that cannot change in place and are not known yet.
	Undecided []string
}

// Replaces tells, with no cluster, whether a change touches the object's identity
// or a well-known immutable field, such as a selector or a Job's template. Another
// version of the same API group is the same object.
//
// If New is annotated kubeawait.io/replace: always, any change counts but one of that annotation or of
// kubeawait.io/keep. That does not hold just after an import, nor for an object that holds data and is marked to be kept.
func Replaces(change Change) Replacement {
	if change.New == nil {
		return Replacement{}
	}
	before, after := map[string]any{}, change.New.Object
	if change.Old != nil {
		before = change.Old.Object
	}
	r := change.compareIdentity(before)
	if r.Identity || change.Old == nil {
		return r
	}
	if !change.Imported && settings.AskedOfProvider(change.New) == settings.ReplaceAlways {
		return change.compareAll(r)
	}
	if change.Imported && after["stringData"] != nil { // the cluster has a Secret's values only as data
		before = fields.Copy(before).(map[string]any)
		secret.UnfoldStringData(before, after)
	}
	for _, field := range immutables[change.Stored.GroupVersionKind().GroupKind()] {
		if field.when != nil && !field.when(before, after) {
			continue
		}
		was, is := change.at(before, field.path), change.at(after, field.path)
		switch {
		case change.Imported:
			r.add(field.path, change.compareImported(was, is, field, false))
		case !field.assigned || !isBlank(was) && !isBlank(is):
			r.add(field.path, change.compare(or(was, field.byDefault), or(is, field.byDefault), field, false))
		}
	}
	return r
}

// comparison is the outcome of a comparison. A greater one overrides a lesser.
type comparison int

const (
	same comparison = iota
	undecided
	different
)

func (r *Replacement) add(path string, l comparison) {
	switch l {
	case different:
		r.Paths = append(r.Paths, path)
	case undecided:
		r.Undecided = append(r.Undecided, path)
	case same:
	}
}

// compareIdentity compares the group, kind, namespace and name.
func (c Change) compareIdentity(before map[string]any) (r Replacement) {
	at := func(path string) any { return c.at(c.New.Object, path) }
	check := func(path string, was, is any) { r.add(path, c.compare(was, is, immutable{}, false)) }
	group := at("apiVersion")
	if apiVersion, ok := group.(string); ok && !c.unknown(group) {
		group = schema.FromAPIVersionAndKind(apiVersion, "").Group
	}
	check("apiVersion", c.Stored.GroupVersionKind().Group, group)
	check("kind", c.Stored.Kind, at("kind"))
	if c.Stored.Namespace != "" {
		check("metadata.namespace", c.Stored.Namespace, or(at("metadata.namespace"), cmp.Or(c.Namespace, "default")))
	}
	if isBlank(at("metadata.name")) {
		check("metadata.generateName", c.at(before, "metadata.generateName"), at("metadata.generateName"))
	} else {
		check("metadata.name", c.Stored.Name, at("metadata.name"))
	}
	r.Identity = r.Paths != nil
	return r
}

// compareAll adds every part of the manifest that has changed, beside the identity.
func (c Change) compareAll(r Replacement) Replacement {
	parts := func(manifest *unstructured.Unstructured) map[string]any {
		manifest = core.ShallowCopy(manifest)
		annotations.Remove(manifest, settings.ReplaceKey, settings.KeepKey)
		for key, value := range status.Map(manifest.Object, "metadata") {
			manifest.Object["metadata."+key] = value
		}
		for _, key := range []string{"kind", "metadata", "metadata.name", "metadata.namespace"} {
			delete(manifest.Object, key)
		}
		return manifest.Object
	}
	before, after := parts(c.Old), parts(c.New)
	for _, path := range fields.Keys(before, after) {
		if !slices.Contains(r.Undecided, path) {
			r.add(path, c.compare(before[path], after[path], immutable{}, false))
		}
	}
	return r
}

// at returns the value at a dotted path, or the unknown value that hides it.
func (c Change) at(object map[string]any, path string) any {
	var value any = object
	for key := range strings.SplitSeq(path, ".") {
		if c.unknown(value) {
			break
		}
		parent, _ := value.(map[string]any)
		value = parent[key]
	}
	return value
}

func (c Change) unknown(value any) bool {
	s, ok := value.(string)
	return ok && c.Unknown != "" && strings.Contains(s, c.Unknown)
}

// compare takes an empty value for an absent one, and quantities by their amount.
func (c Change) compare(before, after any, field immutable, quantity bool) comparison {
	mapBefore, _ := before.(map[string]any)
	mapAfter, _ := after.(map[string]any)
	listBefore, _ := before.([]any)
	listAfter, _ := after.([]any)
	result := same
	switch {
	case c.unknown(after):
		return undecided
	case fields.IsEmpty(before) && fields.IsEmpty(after):
	case (mapBefore != nil || before == nil) && (mapAfter != nil || after == nil):
		for _, key := range fields.Keys(mapBefore, mapAfter) {
			if !field.excepts(key) {
				was, is := mapBefore[key], mapAfter[key]
				if byDefault, ok := field.defaults[key]; ok {
					was, is = or(was, byDefault), or(is, byDefault)
				}
				result = max(result, c.compare(was, is, field, quantity || holdsQuantities(key)))
			}
		}
	case len(listBefore) == len(listAfter) && len(listAfter) > 0:
		for i := range listAfter {
			result = max(result, c.compare(listBefore[i], listAfter[i], field, quantity))
		}
	case !fields.Equal(before, after) && (!quantity || !sameQuantity(before, after)):
		return different
	}
	return result
}

func holdsQuantities(key string) bool {
	return key == "requests" || key == "limits" || key == "overhead" || key == "sizeLimit" || key == "divisor"
}

func sameQuantity(a, b any) bool {
	first, errA := resource.ParseQuantity(fmt.Sprint(a))
	second, errB := resource.ParseQuantity(fmt.Sprint(b))
	return errA == nil && errB == nil && first.Cmp(second) == 0
}

func isBlank(value any) bool { return fields.IsEmpty(value) || value == "" }

func or(value, fallback any) any {
	if isBlank(value) {
		return fallback
	}
	return value
}

// compareImported is compare for a value that was read from the cluster. The server
// and its admission rules add fields and list items, and drop what is empty or behind
// a feature gate. So only a value that both sides give can tell of a change.
func (c Change) compareImported(live, given any, field immutable, quantity bool) comparison {
	if field.mutatedOnAdmission || live == nil || isBlank(given) || fields.Equal(given, 0) {
		return same
	}
	result := same
	switch given := given.(type) {
	case map[string]any:
		members, _ := live.(map[string]any)
		for key, value := range given {
			if !field.excepts(key) {
				result = max(result, c.compareImported(members[key], value, field, quantity || holdsQuantities(key)))
			}
		}
		return result
	case []any:
		items, _ := live.([]any)
		for _, value := range given {
			closest := different
			for _, item := range items {
				closest = min(closest, c.compareImported(item, value, field, quantity))
			}
			result = max(result, closest)
		}
		return result
	case string:
		if field.base64 && strings.Join(strings.Fields(given), "") == live {
			return same
		}
	}
	return c.compare(live, given, field, quantity)
}
