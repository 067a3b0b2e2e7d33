// Package status reads the status of an object whose schema is unknown. It
// accepts any shape: what it cannot read is absent, and nothing panics. It never
// modifies an object.
package status

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Of returns the object's status, or nil if that is not a map.
func Of(u *unstructured.Unstructured) map[string]any { return Map(u.Object, "status") }

// Field returns the value at a path of map keys, or nil if there is none.
func Field(value any, path ...string) any {
	for _, key := range path {
		fields, _ := value.(map[string]any)
		value = fields[key]
	}
	return value
}

// Map returns the map at a path of map keys, or nil if there is none.
func Map(value any, path ...string) map[string]any {
	fields, _ := Field(value, path...).(map[string]any)
	return fields
}

// Generation returns metadata.generation, also if it was stored as a float, or 0.
func Generation(u *unstructured.Unstructured) int64 {
	generation, _ := Number(Field(u.Object, "metadata", "generation"))
	return generation
}

// GenerationToObserve returns the generation that a status must have observed to be current. That is 0 for a kind
// with no status subresource, where each write of the status raises the generation.
func GenerationToObserve(u *unstructured.Unstructured, noStatusSubresource bool) int64 {
	if noStatusSubresource {
		return 0
	}
	return Generation(u)
}

// ObservedGeneration returns status.observedGeneration. A value that is not a
// [Number] counts as not reported, and yields a warning.
func ObservedGeneration(u *unstructured.Unstructured) (generation int64, reported bool, warning string) {
	return observed(Of(u), "status.observedGeneration")
}

// Current reports whether the status, or any of its conditions, says that it
// describes the current generation.
func Current(u *unstructured.Unstructured) bool {
	if observed, reported, _ := ObservedGeneration(u); reported {
		return observed >= Generation(u)
	}
	return HasCurrentCondition(u)
}

// HasCurrentCondition reports whether a condition names the current generation. The controller has
// then seen it, even if it sets status.observedGeneration only on success.
func HasCurrentCondition(u *unstructured.Unstructured) bool {
	generation := Generation(u)
	return slices.ContainsFunc(Conditions(u), func(c Condition) bool { return c.Reported && !c.Stale(generation) })
}

// NotObserved is the message for a status.observedGeneration that is behind.
func NotObserved(generation, observed int64) string {
	return fmt.Sprintf("its controller has not yet seen this change (generation %d, observed %d)", generation, observed)
}

// CheckController goes with [NotObserved].
const CheckController = "check that the controller of this kind is running"

// Reported reports whether the object has a status that holds more than empty strings, lists and maps.
func Reported(u *unstructured.Unstructured) bool { return hasContent(u.Object["status"]) }

func hasContent(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), hasContent)
	case []any:
		return len(value) > 0
	}
	return value != nil && value != ""
}

func observed(fields map[string]any, name string) (generation int64, reported bool, warning string) {
	value := fields["observedGeneration"]
	if value == nil {
		return 0, false, ""
	}
	if generation, ok := Number(value); ok {
		return generation, true, ""
	}
	return 0, false, fmt.Sprintf("ignoring %s, which is not a whole number: %s", name, Show(value))
}

// Number reads an integer, a whole float or a string of digits.
func Number(value any) (int64, bool) {
	switch n := value.(type) {
	case int64:
		return n, true
	case int:
		return int64(n), true
	case float64:
		if n == math.Trunc(n) && math.Abs(n) < math.MaxInt64 {
			return int64(n), true
		}
	case string:
		if parsed, err := strconv.ParseInt(strings.TrimSpace(n), 10, 64); err == nil {
			return parsed, true
		}
	}
	return 0, false
}

// Bool reads a boolean, or the word "true" or "false" in any letter case.
func Bool(value any) (truth, ok bool) {
	if word, isString := value.(string); isString {
		word = strings.TrimSpace(word)
		truth = strings.EqualFold(word, "true")
		return truth, truth || strings.EqualFold(word, "false")
	}
	truth, ok = value.(bool)
	return truth, ok
}

// Scalar returns a string, number or boolean as text.
func Scalar(value any) (text string, ok bool) {
	switch v := value.(type) {
	case string:
		return v, true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	case bool, int, int64:
		return fmt.Sprint(v), true
	}
	return "", false
}

// Show describes a value briefly, for a message.
func Show(value any) string {
	const maxLength = 120
	switch v := value.(type) {
	case nil:
		return "not set"
	case string:
		if len(v) > maxLength {
			// Not cut short: half a secret would slip past the host's redaction.
			return fmt.Sprintf("a string of %d bytes", len(v))
		}
		return `"` + v + `"`
	case []any:
		return fmt.Sprintf("a list of %d", len(v))
	case map[string]any:
		return fmt.Sprintf("a map of %d", len(v))
	}
	return fmt.Sprint(value)
}

// Grace is how long a controller gets to write a status, where nothing shows that it ever will.
const Grace = 15 * time.Second
