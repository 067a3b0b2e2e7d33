package lifecycle

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/status"
	"github.com/kubeawait/kubeawait/internal/wellformed"
)

// Problem is a mistake in a resource's inputs. It quotes no value of a Secret.
type Problem struct {
	// Field is the input or a path into it, such as manifest.metadata.name.
	Field string
	// Reason reads well after Field, and Message without it.
	Reason, Message string
	// Sensitive says that the lines of the configuration which give Field may hold a Secret's value.
	Sensitive bool
}

// Inputs are those of a resource that writes an object, as a plan has them.
type Inputs struct {
	Manifest *unstructured.Unstructured
	// SecretData holds a Secret's values, or is nil. SecretDataField is the host's name for that input.
	SecretData      map[string]any
	SecretDataField string
	// Unknown stands for a value that is not known yet. It passes, since the host validates again before the write.
	Unknown string
}

// Problems needs no cluster. It checks the settings in the manifest's annotations too.
func (in Inputs) Problems() (problems []Problem) {
	kind, _, _ := strings.Cut(in.Manifest.GetKind(), " ") // the rest may be a line that YAML joined to it
	for _, malformed := range wellformed.Problems(in.Manifest.Object, in.Unknown) {
		field, reason := malformed.Field(), malformed.Reason
		problems = append(problems, Problem{"manifest." + field, reason, field + " " + reason, kind == "Secret"})
	}
	if problems != nil {
		return problems
	}

	annotations := in.Manifest.GetAnnotations()
	maps.DeleteFunc(annotations, func(_, value string) bool { return value == in.Unknown })
	reason := WhyInvalid(annotations)
	if reason != "" {
		problems = append(problems, Problem{"manifest.metadata.annotations", reason, reason, kind == "Secret"})
	}

	switch {
	case in.Manifest.GetKind() == in.Unknown || in.Manifest.GetAPIVersion() == in.Unknown:
	case secret.Is(in.Manifest):
		problems = append(problems, in.secretProblems()...)
	case in.SecretData != nil:
		reason := "is only for a Secret, and this is a " + kind
		problems = append(problems, Problem{Field: in.SecretDataField, Reason: reason, Message: in.SecretDataField + " " + reason})
	}
	return problems
}

// secretProblems also finds a value that has slipped into a key, which a plan would print.
func (in Inputs) secretProblems() (problems []Problem) {
	if err := secret.CheckValues(in.SecretDataField, in.SecretData); err != nil {
		return []Problem{{in.SecretDataField, err.Error(), err.Error(), true}}
	}
	for _, key := range slices.Sorted(maps.Keys(in.SecretData)) {
		for _, field := range []string{"data", "stringData"} {
			if in.SecretData[key] != nil && status.Field(in.Manifest.Object, field, key) != nil {
				reason := fmt.Sprintf("the key %q is also in the manifest's %s", key, field)
				problems = append(problems, Problem{Field: in.SecretDataField, Reason: reason, Message: reason})
			}
		}
	}
	known := maps.Clone(in.Manifest.Object)
	maps.DeleteFunc(known, func(_ string, value any) bool { return value == in.Unknown })
	if err := secret.FoldStringData(known); err != nil {
		problems = append(problems, Problem{"manifest", err.Error(), err.Error(), true})
	}
	return problems
}
