// Package fields compares JSON values, and names the places where they differ.
package fields

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// isPlain reports whether a key can follow a dot.
func isPlain(key string) bool {
	const first = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"
	return key != "" && strings.Contains(first, key[:1]) && strings.TrimLeft(key, first+"0123456789-") == ""
}

// Diff returns the paths at which two objects differ, in the order of their keys.
// Lists of different lengths differ as a whole.
func Diff(a, b map[string]any) []string { return diff(nil, "", a, b) }

func diff(paths []string, path string, a, b any) []string {
	if Equal(a, b) {
		return paths
	}
	mapA, isMapA := a.(map[string]any)
	mapB, isMapB := b.(map[string]any)
	listA, _ := a.([]any)
	listB, _ := b.([]any)
	switch {
	case (isMapA || a == nil) && (isMapB || b == nil) && len(mapA)+len(mapB) > 0:
		for _, key := range Keys(mapA, mapB) {
			paths = diff(paths, Join(path, key), mapA[key], mapB[key])
		}
	case len(listA) == len(listB) && len(listA) > 0:
		for i := range listA {
			paths = diff(paths, path+"["+strconv.Itoa(i)+"]", listA[i], listB[i])
		}
	default:
		paths = append(paths, path)
	}
	return paths
}

// Keys returns the keys that either map has, sorted.
func Keys(a, b map[string]any) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Join returns the path of a key under another path.
func Join(path, key string) string {
	switch {
	case !isPlain(key):
		return path + "[" + strconv.Quote(key) + "]"
	case path == "":
		return key
	}
	return path + "." + key
}

// Equal reports whether two values are the same JSON, whatever the Go types of
// their numbers.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, Equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case nil, string, bool:
		return a == b
	}
	if reflect.TypeOf(a) == reflect.TypeOf(b) {
		return reflect.DeepEqual(a, b)
	}
	jsonA, errA := json.Marshal(a)
	jsonB, errB := json.Marshal(b)
	return errA == nil && errB == nil && string(jsonA) == string(jsonB)
}

// Copy returns a deep copy of the maps and lists in a value.
func Copy(value any) any {
	switch value := value.(type) {
	case map[string]any:
		copied := make(map[string]any, len(value))
		for key, element := range value {
			copied[key] = Copy(element)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, element := range value {
			copied[i] = Copy(element)
		}
		return copied
	}
	return value
}

// IsEmpty reports whether a value holds nothing but empty maps and lists.
func IsEmpty(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, element := range value {
			if !IsEmpty(element) {
				return false
			}
		}
		return true
	case []any:
		return len(value) == 0
	}
	return value == nil
}
