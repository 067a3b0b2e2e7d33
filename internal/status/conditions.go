package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Condition is one entry of a status's conditions.
type Condition struct {
	// Status is exactly "True" or "False" for any spelling of those.
	Type, Status, Reason, Message string
	// Generation is the condition's own observedGeneration, if Reported.
	Generation int64
	Reported   bool
	// Warning says why an observedGeneration was ignored.
	Warning string
	// Time is that of the last transition, or zero.
	Time time.Time
	// Fields is the entry as the object has it. Never modify it.
	Fields map[string]any
}

// True reports whether the condition's status is "True".
func (c Condition) True() bool { return c.Status == "True" }

// False reports whether the condition's status is "False".
func (c Condition) False() bool { return c.Status == "False" }

// Stale reports whether the condition says that it describes an earlier generation.
func (c Condition) Stale(generation int64) bool { return c.Reported && c.Generation < generation }

// Outdated describes a condition that is [Condition.Stale].
func (c Condition) Outdated(generation int64) string {
	return fmt.Sprintf("condition %s describes generation %d, not %d", c.Type, c.Generation, generation)
}

// String returns "Ready=False (Reason): message", without the parts that are empty.
func (c Condition) String() string {
	s := c.Type + "=" + cmp.Or(c.Status, "Unknown")
	if c.Reason != "" {
		s += " (" + c.Reason + ")"
	}
	if c.Message != "" && c.Message != c.Reason {
		s += ": " + c.Message
	}
	return s
}

// List holds conditions, one of each type.
type List []Condition

// Conditions returns the object's status.conditions.
func Conditions(u *unstructured.Unstructured) List { return ConditionsIn(Of(u)) }

// ConditionsIn reads the "conditions" of a map: a list of conditions, or a map from
// type to a condition or to its status. Some controllers append to the list as to
// a log, so of several with one type it keeps the latest.
func ConditionsIn(parent any) List {
	var list List
	switch conditions := Field(parent, "conditions").(type) {
	case []any:
		index := make(map[string]int, len(conditions))
		for _, entry := range conditions {
			c := ReadCondition("", entry)
			if i, seen := index[c.Type]; seen {
				if !c.Time.Before(list[i].Time) {
					list[i] = c
				}
			} else if c.Type != "" {
				index[c.Type] = len(list)
				list = append(list, c)
			}
		}
	case map[string]any:
		if single := ReadCondition("", conditions); single.Type != "" {
			return List{single}
		}
		for _, name := range slices.Sorted(maps.Keys(conditions)) {
			if c := ReadCondition(name, conditions[name]); c.Type != "" {
				list = append(list, c)
			}
		}
	}
	return list
}

// ReadCondition reads a condition, or only its status. name is its type, unless it has one.
func ReadCondition(name string, entry any) Condition {
	fields, ok := entry.(map[string]any)
	if !ok {
		fields = map[string]any{"status": entry}
	}
	text := func(key string) string {
		s, _ := Scalar(fields[key])
		return strings.TrimSpace(s)
	}
	c := Condition{Type: cmp.Or(text("type"), name), Status: text("status"), Reason: text("reason"), Message: text("message"), Fields: fields}
	if truth, ok := Bool(c.Status); ok && truth {
		c.Status = "True"
	} else if ok {
		c.Status = "False"
	}
	c.Generation, c.Reported, c.Warning = observed(fields, "the observedGeneration of condition "+c.Type)
	c.Time, _ = time.Parse(time.RFC3339, cmp.Or(text("lastTransitionTime"), text("lastUpdateTime"))) // unreadable is zero
	return c
}

// Find returns the condition of a type, in any letter case.
func (l List) Find(conditionType string) (Condition, bool) {
	for _, c := range l {
		if strings.EqualFold(c.Type, conditionType) {
			return c, true
		}
	}
	return Condition{}, false
}

// String returns "Ready=False, Synced=True", or "none".
func (l List) String() string {
	parts := make([]string, len(l))
	for i, c := range l {
		parts[i] = Condition{Type: c.Type, Status: c.Status}.String()
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}
