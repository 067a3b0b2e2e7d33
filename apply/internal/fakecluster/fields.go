package fakecluster

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/status"
)

// separator joins the keys of a path.
const separator = "\x00"

// leaves are the values of an object, by path. A list is one value.
type leaves map[string]any

// manager is one entry of managedFields.
type manager struct {
	name      string
	operation metav1.ManagedFieldsOperationType
}

// owners has the paths of each manager.
type owners map[manager]leaves

// applyFields returns the result of a server-side apply. live may be nil.
func applyFields(live, sent *unstructured.Unstructured, name string, force bool) (*unstructured.Unstructured, error) {
	applier, all, values, given := manager{name, metav1.ManagedFieldsOperationApply}, ownersOf(live), contentOf(live), contentOf(sent)
	delete(all, applier)
	result := leaves{}
	for other, owned := range all {
		for path := range owned {
			value, isGiven := given[path]
			switch {
			case !isGiven || reflect.DeepEqual(value, values[path]):
				result[path] = values[path]
			case force:
				delete(owned, path)
			default:
				cause := metav1.StatusCause{
					Type: metav1.CauseTypeFieldManagerConflict, Message: fmt.Sprintf("conflict with %q", other.name), Field: "." + strings.ReplaceAll(path, separator, "."),
				}
				return nil, apierrors.NewApplyConflict([]metav1.StatusCause{cause}, "Apply failed with 1 conflict: "+cause.Message+": "+cause.Field)
			}
		}
	}
	maps.Copy(result, given)
	all[applier] = given
	return assemble(live, sent, result, all), nil
}

// replaceFields returns the result of an update, or of a creation if live is nil. The manager takes the fields that change.
func replaceFields(live, sent *unstructured.Unstructured, name string) *unstructured.Unstructured {
	updater, all, values, given := manager{name, metav1.ManagedFieldsOperationUpdate}, ownersOf(live), contentOf(live), contentOf(sent)
	changes := func(path string, _ any) bool { return !reflect.DeepEqual(given[path], values[path]) }
	for _, owned := range all {
		maps.DeleteFunc(owned, changes)
	}
	if all[updater] == nil {
		all[updater] = leaves{}
	}
	for path, value := range given {
		if changes(path, value) {
			all[updater][path] = value
		}
	}
	return assemble(live, sent, given, all)
}

// contentOf returns the fields that a manager can own.
func contentOf(object *unstructured.Unstructured) leaves {
	content := leaves{}
	if object == nil {
		return content
	}
	for key, value := range object.Object {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, key) {
			content.add(key, value)
		}
	}
	for _, key := range []string{"annotations", "labels"} {
		content.add("metadata"+separator+key, status.Field(object.Object, "metadata", key))
	}
	return content
}

func (l leaves) add(path string, value any) {
	members, isMap := value.(map[string]any)
	for key, member := range members {
		l.add(path+separator+key, member)
	}
	if !isMap && value != nil {
		l[path] = value
	}
}

func ownersOf(object *unstructured.Unstructured) owners {
	all := owners{}
	if object == nil {
		return all
	}
	entries, _ := status.Field(object.Object, "metadata", "managedFields").([]any)
	for _, entry := range entries {
		name, _ := status.Field(entry, "manager").(string)
		operation, _ := status.Field(entry, "operation").(string)
		owned := leaves{}
		owned.addOwned(nil, status.Map(entry, "fieldsV1"))
		all[manager{name, metav1.ManagedFieldsOperationType(operation)}] = owned
	}
	return all
}

func (l leaves) addOwned(path []string, fieldsV1 map[string]any) {
	for key := range fieldsV1 {
		l.addOwned(append(slices.Clip(path), strings.TrimPrefix(key, "f:")), status.Map(fieldsV1, key))
	}
	if len(fieldsV1) == 0 {
		l[strings.Join(path, separator)] = nil
	}
}

// assemble makes an object of its content, its owners, and what only the server writes.
func assemble(live, sent *unstructured.Unstructured, content leaves, all owners) *unstructured.Unstructured {
	result := &unstructured.Unstructured{Object: map[string]any{}}
	if live != nil {
		result.Object["metadata"] = maps.Clone(status.Map(live.Object, "metadata"))
		result.SetAnnotations(nil)
		result.SetLabels(nil)
		if live.Object["status"] != nil {
			result.Object["status"] = live.Object["status"]
		}
	}
	result.SetGroupVersionKind(sent.GroupVersionKind())
	result.SetNamespace(sent.GetNamespace())
	result.SetName(sent.GetName())
	for path, value := range content {
		set(result.Object, value, strings.Split(path, separator)...)
	}

	var entries []any
	for _, m := range slices.SortedFunc(maps.Keys(all), func(a, b manager) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) }) {
		fieldsV1 := map[string]any{}
		for path := range all[m] {
			set(fieldsV1, map[string]any{}, strings.Split("f:"+strings.ReplaceAll(path, separator, separator+"f:"), separator)...)
		}
		if len(fieldsV1) > 0 {
			entries = append(entries, map[string]any{
				"manager": m.name, "operation": string(m.operation), "apiVersion": sent.GetAPIVersion(), "fieldsType": "FieldsV1", "fieldsV1": fieldsV1,
			})
		}
	}
	set(result.Object, entries, "metadata", "managedFields")
	return result
}

func set(object map[string]any, value any, path ...string) {
	_ = unstructured.SetNestedField(object, value, path...) // no leaf lies within another
}
