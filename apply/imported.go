package apply

import (
	"strings"

	"github.com/kubeawait/kubeawait/apply/internal/fields"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// compareImported is compare for a value that was read from the cluster. The server
// and its admission rules add fields and list items, and drop what is empty or behind
// a feature gate. So only a value that both sides give can tell of a change.
func (c Change) compareImported(live, given any, field immutable, quantity bool) likeness {
	if field.admitted || live == nil || isBlank(given) || fields.Equal(given, 0) {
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

// importedAs returns an imported object with a Secret's values where the manifest has them.
func importedAs(live, manifest map[string]any) map[string]any {
	if manifest["stringData"] != nil {
		live = fields.Copy(live).(map[string]any)
		secret.UnfoldStringData(live, manifest)
	}
	return live
}
