package diff

import (
	"maps"
	"regexp"

	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/status"
)

// plainNote matches an annotation that is too short and simple to be a copy or a SHA-256 hash of a Secret.
// Tools keep both there, under names of their own and often compressed.
var plainNote = regexp.MustCompile(`^[\w .,:/*@-]{0,63}$`)

// OfSecret returns a copy of a Secret in which every value is [Hidden], as is whatever else may hold one.
func OfSecret(object map[string]any) map[string]any {
	if object == nil {
		return nil
	}
	masked := fields.Copy(object).(map[string]any)
	for _, path := range secret.Places(masked) {
		parent, key := status.Map(masked, path[:len(path)-1]...), path[len(path)-1]
		values, isMap := parent[key].(map[string]any)
		if !isMap || len(path) > 1 || key != "data" && key != "stringData" {
			hideField(parent, key)
			continue
		}
		for key := range maps.Clone(values) {
			hideField(values, key)
		}
	}
	annotations := status.Map(masked, "metadata", "annotations")
	for key, value := range annotations {
		if note, isText := value.(string); isText && !plainNote.MatchString(note) {
			annotations[key] = Hidden{note}
		}
	}
	return masked
}

// hideField hides a value, and its key too if that is malformed, as in {password=abc}.
func hideField(parent map[string]any, key string) {
	value := parent[key]
	if secret.MayHoldValue(key) {
		delete(parent, key)
		key, value = redacted, []any{key, value}
	}
	parent[key] = Hidden{value}
}
