// Package wellformed decides whether a manifest can be sent to an API server at all. It checks
// the fields that identify the object, and its labels and annotations. It needs no cluster,
// and its errors quote no value but the kind.
package wellformed

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/internal/secret"
)

// The reasons that a caller may want to tell apart.
const (
	Missing    = "must be set"
	NotString  = "must be a string: quote it"
	NotMapping = "must be a mapping"
	JoinedLine = "holds a space: is the next line indented too far?"
)

// Error is what is wrong with one field.
type Error struct {
	Path []string
	// Reason completes a sentence that begins with the field.
	Reason string
	kind   string
}

// Field returns the path as in metadata.name or metadata.labels["app"].
func (e *Error) Field() string {
	if len(e.Path) == 3 {
		return fmt.Sprintf("%s.%s[%q]", e.Path[0], e.Path[1], e.Path[2])
	}
	return strings.Join(e.Path, ".")
}

func (e *Error) Error() string {
	switch e.Reason {
	case Missing:
		return fmt.Sprintf("the %s has no %s", cmp.Or(e.kind, "object"), e.Field())
	case JoinedLine:
		return fmt.Sprintf("the Secret's %s %s", e.Field(), e.Reason)
	}
	return e.Field() + " " + e.Reason
}

// Check returns the first of a manifest's [Problems], as an [*Error]. A caller that must look
// the object up also has to refuse one that has only a generateName.
func Check(object map[string]any) error {
	if problems := Problems(object, ""); len(problems) > 0 {
		return problems[0]
	}
	return nil
}

// Problems returns all that is wrong with a manifest. A generateName may stand for the name.
// During a provider's plan, unknown is the placeholder for a value that is not known yet,
// which is valid in any field. Other callers pass "".
func Problems(object map[string]any, unknown string) []*Error {
	problems := identityProblems(&unstructured.Unstructured{Object: object}, unknown)
	if isUnknown(object["metadata"], unknown) {
		return slices.DeleteFunc(problems, func(problem *Error) bool { return problem.Path[0] == "metadata" })
	}
	metadata, _ := object["metadata"].(map[string]any)
	for _, field := range []string{"labels", "annotations"} {
		problems = append(problems, stringMapProblems(field, metadata[field], unknown)...)
	}
	return problems
}

func identityProblems(object *unstructured.Unstructured, unknown string) []*Error {
	var problems []*Error
	kind, _, _ := strings.Cut(object.GetKind(), " ") // the rest may be a Secret's value, from a line indented too far
	for _, field := range []string{"kind", "apiVersion", "metadata.name", "metadata.generateName", "metadata.namespace"} {
		fieldPath := strings.Split(field, ".")
		value, _, err := unstructured.NestedFieldNoCopy(object.Object, fieldPath...)
		if err != nil {
			return append(problems, &Error{Path: []string{"metadata"}, Reason: NotMapping})
		}
		if reason := whyInvalid(object, field, value); reason != "" && !isUnknown(value, unknown) {
			problems = append(problems, &Error{Path: fieldPath, Reason: reason, kind: kind})
		}
	}
	return problems
}

// whyInvalid returns the Reason for a field that identifies the object, or "" if it is valid.
func whyInvalid(object *unstructured.Unstructured, field string, value any) string {
	text, isString := value.(string)
	needsName := field == "metadata.name" && object.GetGenerateName() == ""
	switch {
	case value != nil && !isString:
		return NotString
	case text == "" && (field == "kind" || field == "apiVersion" || needsName):
		return Missing
	case secret.HasJoinedLine(object, text):
		return JoinedLine
	case field == "apiVersion" && !isAPIVersion(text):
		return "must be like v1 or apps/v1"
	case strings.HasPrefix(field, "metadata."): // they become part of a URL
		return strings.Join(rest.IsValidPathSegmentName(text), " and ")
	}
	return ""
}

// isAPIVersion also refuses a group without a version, such as "apps": the core group has only v1.
func isAPIVersion(text string) bool {
	version, err := schema.ParseGroupVersion(text)
	return text == "v1" || err == nil && version.Group != "" && version.Version != ""
}

// stringMapProblems checks labels or annotations. If one value is not a string, an unstructured
// object reports that it has none at all, so its settings would be lost.
func stringMapProblems(field string, value any, unknown string) []*Error {
	entries, isMap := value.(map[string]any)
	if !isMap && value != nil && !isUnknown(value, unknown) {
		return []*Error{{Path: []string{"metadata", field}, Reason: NotMapping}}
	}
	var problems []*Error
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if _, isString := entries[key].(string); !isString && entries[key] != nil {
			problems = append(problems, &Error{Path: []string{"metadata", field, key}, Reason: NotString})
		}
	}
	return problems
}

func isUnknown(value any, unknown string) bool { return unknown != "" && value == unknown }
