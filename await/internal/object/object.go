// Package object takes objects as hosts have them: typed or not, with or without a
// kind, with numbers of any type.
package object

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// IsNil reports whether the interface is nil, or holds a nil pointer.
func IsNil(object runtime.Object) bool {
	value := reflect.ValueOf(object)
	return object == nil || value.Kind() == reflect.Pointer && value.IsNil()
}

// Unstructured returns a view of a host's object, which may share its content. The scheme
// may be nil.
func Unstructured(object runtime.Object, scheme *runtime.Scheme) (*unstructured.Unstructured, error) {
	if IsNil(object) {
		return nil, errors.New("the object is nil")
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return nil, err
	}
	u := &unstructured.Unstructured{Object: content}
	if _, generic := object.(runtime.Unstructured); !generic && u.GetKind() == "" {
		kind, err := kindOf(object, scheme)
		if err != nil {
			return nil, err
		}
		u.SetGroupVersionKind(kind)
	}
	if gvk := u.GroupVersionKind(); gvk.Kind == "" || gvk.Version == "" {
		return nil, errors.New("the object needs an apiVersion and a kind")
	}
	return u, nil
}

// IsResponse reports whether the object says which write it is: a host's stored state may not.
func IsResponse(u *unstructured.Unstructured) bool {
	return u.GetUID() != "" && u.GetResourceVersion() != ""
}

// Copy returns a deep copy with numbers as the API server's client gives them.
// managedFields is most of an object, and is kept only on request or where a rule needs it. Otherwise a custom resource keeps its times.
func Copy(u *unstructured.Unstructured, keepManagedFields bool) *unstructured.Unstructured {
	content := make(map[string]any, len(u.Object))
	for key, value := range u.Object {
		meta, ok := value.(map[string]any)
		if !ok || key != "metadata" || keepManagedFields || status.NeedsManagedFields(u) {
			content[key] = copyJSON(value)
			continue
		}
		slim := make(map[string]any, len(meta))
		for field, value := range meta {
			if field != "managedFields" {
				slim[field] = copyJSON(value)
			}
		}
		content[key] = slim
		if !resources.BuiltIn(u.GroupVersionKind().Group) {
			managed.CopyTimes(&unstructured.Unstructured{Object: content}, u)
		}
	}
	return &unstructured.Unstructured{Object: content}
}

func copyJSON(value any) any {
	switch value := value.(type) {
	case nil, string, bool, int64:
		return value
	case float64:
		if value == math.Trunc(value) && math.Abs(value) <= 1<<53 {
			return int64(value)
		}
		return value
	case map[string]any:
		copied := make(map[string]any, len(value))
		for key, item := range value {
			copied[key] = copyJSON(item)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = copyJSON(item)
		}
		return copied
	}
	var plain any // from an int or a map[string]string, which people do put there
	if data, err := json.Marshal(value); err != nil || json.Unmarshal(data, &plain) != nil {
		return nil
	}
	return copyJSON(plain)
}
