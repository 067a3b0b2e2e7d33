package awaiters

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/status"
)

const annotationsPath = "/metadata/annotations/"

// flatTemplate is a pod template as a set of fields, so that two can be compared field by field. A container
// has fields of its own. Any other item of a list, such as a variable or a volume, is one field, and so is a
// list of strings, such as a command.
type flatTemplate struct {
	paths  []string // a list's items are in their order
	fields map[string]templateField
}

// templateField is zero for a field that is not set.
type templateField struct {
	value any
	// addedByOthers marks what is part of a list's item that no manager which declares the workload has given.
	addedByOthers bool
}

func (f templateField) equals(other templateField) bool {
	return reflect.DeepEqual(f.value, other.value)
}

func flatTemplateOf(workload *unstructured.Unstructured) flatTemplate {
	t := flatTemplate{fields: map[string]templateField{}}
	t.add("", withoutEmpty(status.Field(workload.Object, "spec", "template")), templateManagers(workload))
	return t
}

func (t *flatTemplate) add(path string, value any, managers fieldManagers) {
	fields, isMap := value.(map[string]any)
	items, _ := value.([]any)
	switch {
	case isMap:
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			t.add(path+"/"+name, fields[name], managers.of("f:"+name))
		}
	case len(items) > 0 && status.Map(items[0]) != nil:
		add := t.set
		if path == "/spec/containers" || path == "/spec/initContainers" {
			add = t.add
		}
		for _, item := range items {
			key := itemKey(item)
			add(path+"/"+key, item, managers.ofItem(key))
		}
	default:
		t.set(path, value, managers)
	}
}

// set lets the later of two variables of one name win, as the kubelet does.
func (t *flatTemplate) set(path string, value any, managers fieldManagers) {
	if _, twice := t.fields[path]; !twice {
		t.paths = append(t.paths, path)
	}
	t.fields[path] = templateField{value: value, addedByOthers: managers.onlyOthers}
}

func (t *flatTemplate) pathsAlsoIn(other flatTemplate) []string {
	return slices.DeleteFunc(slices.Clone(t.paths), func(path string) bool { return other.fields[path].value == nil })
}

// itemKey names an item of a list as managedFields do. One with no name stands for itself.
func itemKey(item any) string {
	for _, field := range []string{"mountPath", "name"} {
		if value := status.Field(item, field); value != nil {
			item = map[string]any{field: value}
			break
		}
	}
	key, _ := json.Marshal(item) // it came from JSON
	return "k:" + string(key)
}

// fieldManagers holds what each manager owns at one place in the template. A manager that owns the selector declares
// the workload. So does one that uses server-side apply, since its partial manifest may be the awaited write. The others only edit it.
type fieldManagers struct {
	declaring, others []any
	// onlyOthers says that the place is within an item that the others alone own.
	onlyOthers bool
}

func templateManagers(workload *unstructured.Unstructured) (m fieldManagers) {
	entries, _ := status.Field(workload.Object, "metadata", "managedFields").([]any)
	for _, entry := range entries {
		if spec := status.Map(entry, "fieldsV1", "f:spec"); spec["f:selector"] != nil || status.Field(entry, "operation") == "Apply" {
			m.declaring = append(m.declaring, spec)
		} else {
			m.others = append(m.others, spec)
		}
	}
	if len(m.declaring) == 0 {
		return fieldManagers{}
	}
	return m.of("f:template")
}

func (m fieldManagers) of(key string) fieldManagers {
	within := func(sets []any) (found []any) {
		for _, set := range sets {
			if child := status.Field(set, key); child != nil {
				found = append(found, child)
			}
		}
		return found
	}
	return fieldManagers{declaring: within(m.declaring), others: within(m.others), onlyOthers: m.onlyOthers}
}

func (m fieldManagers) ofItem(key string) fieldManagers {
	m = m.of(key)
	m.onlyOthers = m.onlyOthers || len(m.declaring) == 0 && len(m.others) > 0
	return m
}

// withoutEmpty returns a form that does not depend on whether the object went through a Go type.
func withoutEmpty(value any) any {
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for key, item := range value {
			if pruned := withoutEmpty(item); pruned != nil {
				kept[key] = pruned
			}
		}
		if len(kept) == 0 {
			return nil
		}
		return kept
	case []any:
		if len(value) == 0 {
			return nil
		}
		kept := make([]any, len(value))
		for i, item := range value {
			kept[i] = withoutEmpty(item)
		}
		return kept
	}
	return value
}
