package condition

import (
	"maps"
	"slices"

	"github.com/kubeawait/kubeawait/internal/status"
)

const staleNote = ", but by a condition of an earlier generation"

// masker hides the status conditions that describe an earlier generation.
//
// No analysis of a path or an expression can tell which conditions it reads. So it
// is checked twice, with and without the mask, and must hold both times. Stale conditions
// are replaced, not removed, because "all are True" holds for an empty list.
type masker struct {
	generation int64
	// replacement returns what replaces a stale condition.
	replacement func(condition map[string]any) map[string]any
}

// object returns a masked copy of an object, and whether anything was stale.
func (m masker) object(object map[string]any) (map[string]any, bool) {
	if m.generation <= 0 {
		return object, false
	}
	masked, changed := m.walk(object["status"], false, false)
	if changed {
		object = maps.Clone(object)
		object["status"] = masked
	}
	return object, changed
}

// walk copies only what it changes. It goes to any depth, because a route has
// conditions for each of its parents.
func (m masker) walk(value any, isConditions, isCondition bool) (masked any, changed bool) {
	switch v := value.(type) {
	case []any:
		for i, item := range v {
			if item, stale := m.walk(item, false, isConditions); stale {
				if !changed {
					v, changed = slices.Clone(v), true
				}
				v[i] = item
			}
		}
		return v, changed
	case map[string]any:
		if observed, ok := status.Number(v["observedGeneration"]); ok && (isCondition || isConditions) && observed < m.generation {
			return m.replacement(v), true
		}
		for key, item := range v {
			if item, stale := m.walk(item, key == "conditions", isConditions); stale {
				if !changed {
					v, changed = maps.Clone(v), true
				}
				v[key] = item
			}
		}
		return v, changed
	}
	return value, false
}
